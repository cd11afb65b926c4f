import ast
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ["crawler", "lexicon", "profiler"]

#: Lowest first. A part may import only those before it.
PROFILER_LAYERS = [
    *["errors", "progress", "traits", "database", "parallel", "selection", "sources"],
    *["stats", "render", "model_file", "analysis", "models", "training", "profiles"],
    *["cohort", "study", "cli", "__main__"],
]

#: What the docs of a release have imported from a module, and not from a package's public API.
RELEASED_PATHS = [
    "crawler.crawl.crawl",
    "crawler.extraction.page_from_html",
    "crawler.importers.snapshots.open_snapshots",
    "crawler.importers.sources.import_paths",
    "crawler.merge.merge",
    "crawler.people.Person",
    "lexicon.adjectives.find_adjectives",
    "lexicon.attribution.find_mentions",
    "lexicon.markers.default_lexicon",
    "lexicon.mentions.Subject",
    "profiler.database.Database",
    "profiler.parallel.parallel_map",
]


@cache
def _modules(package):
    """The syntax nodes of each module, by its dotted name as a tuple."""
    return {
        path.relative_to(ROOT).with_suffix("").parts: list(ast.walk(ast.parse(path.read_bytes())))
        for path in (ROOT / package).rglob("*.py")
    }


def _imports(package):
    """Pairs of a module and what it imports, the imports inside functions included."""
    for module, nodes in _modules(package).items():
        for node in nodes:
            if isinstance(node, ast.Import):
                yield from ((module, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((module, [*node.module.split("."), one.name]) for one in node.names)


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("crawler", {"lexicon", "profiler"}),
        ("lexicon", {"crawler", "profiler", "sqlite3", "sqlite_utils"}),
        ("profiler", {"tests", "training", "benchmarks"}),
    ],
)
def test_imports_point_one_way(package, forbidden):
    assert not {imported[0] for _, imported in _imports(package)} & forbidden


@pytest.mark.parametrize("package", PACKAGES)
def test_no_folder_imports_one_that_imports_it(package):
    graph = defaultdict(set)
    for module, imported in _imports(package):
        depth = 1 + sum(takewhile(bool, map(str.__eq__, module, imported)))
        own, other = (ROOT.joinpath(*path[:depth]) for path in (module, imported))
        if own.is_dir() or other.is_dir():
            graph[own].add(other)
    assert list(TopologicalSorter(graph).static_order())


def test_the_profilers_layers_keep_their_order():
    rank = {part: number for number, part in enumerate(PROFILER_LAYERS)}
    assert not [
        (".".join(module), ".".join(imported))
        for module, imported in _imports("profiler")
        if imported[0] == "profiler" and rank.get(imported[1], 0) > rank.get(module[1], 0)
    ]


def test_help_loads_no_heavy_library():
    code = "import sys, profiler.cli; profiler.cli.load_commands(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "scrapy", "spacy", "sklearn", "sqlite_utils", "jinja2"} & set(loaded)


def test_every_public_name_can_be_imported():
    import profiler

    assert all(getattr(profiler, name).__name__ == name for name in dir(profiler))


@pytest.mark.parametrize("path", RELEASED_PATHS)
def test_a_released_import_path_still_defines_its_name(path):
    module, _, name = path.rpartition(".")
    assert getattr(import_module(module), name).__module__ == module


def test_a_class_name_means_one_thing():
    names = Counter(
        node.name
        for package in PACKAGES
        for nodes in _modules(package).values()
        for node in nodes
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    # The profiler's Database is the crawler's, with more tables.
    assert {name for name, count in names.items() if count > 1} == {"Database"}
