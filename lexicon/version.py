"""Cache keys: for each finder, a hash of its code, its data and its networks."""

import hashlib
from pathlib import Path

_PACKAGE = Path(__file__).parent
_TEXT = ("mentions.py", "sentences.py", "wordlists.py", "data/wordlists.toml")
_MARKERS = ("markers.py", "forms.py", "matching.py", "traits.py", "data/markers.csv")
_MASKING = ("masking.py", "names.py", "networks.py", "data/vocabulary.json")
#: What each finder's results rest on. A test checks this against the imports.
SOURCES = {
    "adjectives": (*_TEXT, *_MARKERS, "adjectives.py", "pipeline.py"),
    "attribution": (*_TEXT, *_MARKERS, *_MASKING, "attribution.py", "data/attribution-*"),
    "statements": (*_TEXT, *_MASKING, "traits.py", "statements.py", "reader.py", "data/reader-*"),
}
#: Training changes every weight, so a network's last bytes tell it apart. Reading all of it would
#: add a tenth to the time of a stored profile.
_NETWORK_SAMPLE = 1 << 18


def digest(patterns: tuple[str, ...], package: Path = _PACKAGE) -> str:
    hashed = hashlib.sha256()
    for path in sorted(path for pattern in patterns for path in package.glob(pattern)):
        size = path.stat().st_size
        with path.open("rb") as file:
            if path.suffix == ".onnx":
                file.seek(max(0, size - _NETWORK_SAMPLE))
            hashed.update(b"%d %s" % (size, file.read()))
    return hashed.hexdigest()[:12]


ADJECTIVES_VERSION = digest(SOURCES["adjectives"])
MENTIONS_VERSION = digest(SOURCES["attribution"])
STATEMENTS_VERSION = digest(SOURCES["statements"])
