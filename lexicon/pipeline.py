"""Get spaCy's English model, which is not on PyPI."""

import asyncio
import importlib.util
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from lexicon.errors import LexiconError

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_sm"
VERSION = "3.8.0"
CHANNEL = "conda-forge"
SHA256 = bytes.fromhex("27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121")
_TIMEOUT = 300


def model_path() -> Path:
    """The folder in $PROFILER_SPACY_MODEL, else the installed model, else one fetched once."""
    if named := os.environ.get("PROFILER_SPACY_MODEL"):
        if found := _model_in(Path(named).expanduser()):
            return found
        raise LexiconError(
            f"$PROFILER_SPACY_MODEL is {named}, which holds no spaCy model. "
            "Name the folder with the model's config.cfg in it, or unset the variable."
        )
    installed = importlib.util.find_spec(MODEL)
    if installed and installed.origin and (found := _model_in(Path(installed.origin).parent)):
        return found
    cached = user_cache_path("adjectival") / f"{MODEL}-{VERSION}"
    if not _model_in(cached):
        _fetch(cached)
    return cached


@cache
def tagger() -> "Language":
    """The model with nothing but its part-of-speech tagger."""
    import spacy

    path = model_path()
    try:
        return spacy.load(
            path, exclude=["parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
        )
    except (OSError, ValueError) as error:
        raise LexiconError(
            f"The spaCy model in {path} cannot be read ({error}). Replace or delete that folder."
        ) from error


def _model_in(folder: Path) -> Path | None:
    """A model is either the folder itself or, in a Python package, one level down."""
    configs = [*folder.glob("config.cfg"), *sorted(folder.glob("*/config.cfg"))]
    return configs[0].parent if configs else None


def _fetch(destination: Path) -> None:
    if os.environ.get("PROFILER_OFFLINE"):
        raise LexiconError(
            f"This needs spaCy's model {MODEL}, which is not on this machine, and --offline "
            "forbids fetching it. Run once without that, or set $PROFILER_SPACY_MODEL to a copy."
        )
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
            # In a thread of its own, because a notebook's is already running an event loop.
            with ThreadPoolExecutor(1) as thread:
                download = asyncio.wait_for(_download(Path(scratch)), _TIMEOUT)
                thread.submit(asyncio.run, download).result()
            unpacked = Path(scratch, "package", "site-packages", MODEL, destination.name)
            # The rename is atomic, and fails if another process got there first.
            with suppress(OSError):
                unpacked.rename(destination)
        if not _model_in(destination):
            raise OSError(f"{destination} is in the way")
    # rattler's errors have no base class of their own.
    except Exception as error:
        cause = str(error).partition("\n")[0] or "timed out"
        raise LexiconError(
            f"Could not fetch spaCy's model {MODEL} from {CHANNEL} ({cause}). Connect to the "
            "network and try again, or set $PROFILER_SPACY_MODEL to a folder that holds it."
        ) from error


async def _download(scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client = Client()
    gateway = Gateway(cache_dir=scratch / "index", client=client)
    spec = f"spacy-model-{MODEL} =={VERSION}"
    sources = await gateway.query([CHANNEL], ["noarch"], [spec], recursive=False)
    urls = [record.url for records in sources for record in records if record.sha256 == SHA256]
    if not urls:
        raise LookupError("no package there has the expected hash")
    await download_and_extract(client, urls[0], scratch / "package", SHA256)
