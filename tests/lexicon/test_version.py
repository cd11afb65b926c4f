import re
import shutil
from pathlib import Path

import pytest

import lexicon
from lexicon.version import SOURCES, digest

PACKAGE = Path(lexicon.__file__).parent


@pytest.mark.parametrize("finder", SOURCES)
def test_a_key_covers_every_module_that_its_finder_imports(finder):
    modules = {name for name in SOURCES[finder] if name.endswith(".py")}
    code = "".join((PACKAGE / name).read_text(encoding="utf-8") for name in modules)
    imported = {f"{name}.py" for name in re.findall(r"from lexicon\.(\w+) import", code)}
    assert f"{finder}.py" in modules
    assert imported - {"errors.py"} <= modules


@pytest.mark.parametrize(
    "name", ["names.py", "data/wordlists.toml", "data/attribution-screen.onnx"]
)
def test_a_change_of_code_data_or_network_changes_the_key(name, tmp_path):
    copy = shutil.copytree(
        PACKAGE, tmp_path / "lexicon", ignore=shutil.ignore_patterns("*encoder*")
    )
    before = digest(SOURCES["attribution"], copy)
    content = (copy / name).read_bytes()
    (copy / name).write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    assert digest(SOURCES["attribution"], copy) != before
