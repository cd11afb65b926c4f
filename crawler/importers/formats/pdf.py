"""Read a PDF. Its pages are the locators."""

import pickle
import subprocess
import sys
from pathlib import Path

from crawler.corpus.pages import Page
from crawler.errors import UserError
from crawler.files.opening import read_bytes
from crawler.importers.formats.layout import read_layout
from crawler.importers.formats.prose import as_read
from crawler.importers.formats.typeset import Leaf


def read_pdf(path: Path) -> Page:
    # -P keeps a folder of the user's that is called `crawler` from standing in for this one.
    command = [sys.executable, "-P", "-m", "crawler.importers.formats.pdf_lines"]
    reader = subprocess.run(command, input=read_bytes(path), capture_output=True)
    if reader.returncode:
        raise UserError(
            f"{path} is corrupt, or needs more memory or time than any book should. Get a new copy."
        )
    if isinstance(result := pickle.loads(reader.stdout), str):
        raise UserError(f"{path} {result}")
    title, leaves = result[0], [_tidied(leaf) for leaf in result[1]]
    pictures = sum(leaf.is_picture for leaf in leaves)
    if pictures > len(leaves) / 2 or not any(leaf.lines for leaf in leaves):
        bare = pictures or len(leaves)
        raise UserError(
            f"{path} has no text on {bare} of its {len(leaves)} pages, so it is probably scanned. "
            "Run OCR on it, and import the result."
        )
    return read_layout(leaves, path).page(title)


def _tidied(leaf: Leaf) -> Leaf:
    lines = (line._replace(text=as_read(line.text)) for line in leaf.lines)
    return leaf._replace(lines=[line for line in lines if line.text])
