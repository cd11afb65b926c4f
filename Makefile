PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
DEMO := PROFILER_DB=demo/profiles.db $(BIN)/python data/serve.py $(BIN)/profiler

.PHONY: demo test models benchmarks lock

demo: .venv/product
	rm -f demo/profiles.db demo/profiles.db-wal demo/profiles.db-shm
	mkdir -p demo
	$(DEMO) crawl --names data/labels.csv
	$(DEMO) score "Ada Lovelace" "Isaac Newton"
	$(DEMO) score --all --html demo/profiles
	$(DEMO) evaluate data/labels.csv --html demo/report.html > demo/report.txt
	@echo "Open demo/profiles/index.html and demo/report.html. A dozen people prove nothing:"
	@echo "the real figures are in docs/model-card.md."

test: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4 --dist loadfile

# These two need the real data in $ADJECTIVAL_DATA: see docs/training.md.
models: .venv/product
	$(BIN)/python -m training.models

benchmarks: .venv/development
	$(BIN)/python -m benchmarks

lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --quiet --output-file requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/product: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --constraints requirements.lock --editable .
	$(BIN)/python -c "from lexicon.pipeline import model_path; model_path()"
	touch $@

.venv/development: .venv/product
	$(INSTALL) --requirements requirements.lock
	touch $@
