"""Open the user's files, compressed or not, as bytes or as text."""

import bz2
import codecs
import gzip
import io
import logging
import lzma
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from crawler.errors import UserError

logger = logging.getLogger(__name__)

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# What editors and spreadsheets save English text as.
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_CODE_PAGES = ["cp1252", "cp1250", "mac-roman"]
# English says nothing of a code page, and would drown the few names that do.
_ENGLISH = re.compile(rb"(?<=[\s!-~]{12})[\s!-~]+(?=[\s!-~]{12})")
_ACCENTED = re.compile(r"[A-Za-z]{0,20}[^\x00-\x7f][^\s!-@]{0,20}")
_SAMPLE_BYTES = 4_000_000
_SHOWN_CHARACTERS = 20_000

MAX_TEXT_CHARACTERS = 50_000_000
#: For formats that must be held whole: PDF, DOCX, EPUB and workbooks.
MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_PAGE_BYTES = 20_000_000
#: Text shrinks 3 to 30 times when it is compressed, and a bomb 1,000 times or more.
MAX_GROWTH = 300

_FREE_BYTES = 20_000_000
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError)
_MEDIA = (".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".bmp", ".emf", ".mp3", ".mp4")
_OLE_HEADER = b"\xd0\xcf\x11\xe0"


def extension(path: Path) -> str:
    """The format that a file's name states: ``.csv`` for ``Labels.CSV.gz``."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _DECOMPRESSORS else suffix


def file_name(path: Path) -> str:
    """A file's name as text that can be stored, whatever bytes the disk holds it as."""
    return unicodedata.normalize("NFC", os.fsencode(path.name).decode(errors="replace"))


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A file's decompressed bytes. Failures to read it become a `UserError` that names it."""
    try:
        with path.open("rb") as stream:
            if decompress := _DECOMPRESSORS.get(path.suffix.lower()):
                yield io.BufferedReader(_Unpacking(path, stream, decompress(stream)), 2**16)
            else:
                yield stream
    except FileNotFoundError:
        raise UserError(f"{path}: no such file. Check the name and the folder.") from None
    except (IsADirectoryError, PermissionError) as error:
        raise UserError(f"{path}: {error.strerror}. Give a file that you can read.") from None
    except _DAMAGE as error:
        raise UserError(f"{path} is damaged or cut short ({error}). Get a new copy.") from None


@contextmanager
def open_text(path: Path, *, quiet: bool = False) -> Iterator[IO[str]]:
    """A file's text, streamed, with every line ending as ``\\n``.

    No byte says which code page a file is in, so the guess is logged unless `quiet`.
    """
    with open_bytes(path) as stream:
        # Peeking, where seeking back would not, also works on a pipe.
        buffered = io.BufferedReader(stream, _SAMPLE_BYTES)  # type: ignore[type-var]
        sample = _ENGLISH.sub(b" ", buffered.peek())
        encoding = _encoding(sample)
        if encoding is None:
            raise UserError(f"{path} is not a text file. Save it as UTF-8 text or CSV.")
        opening = codecs.getincrementaldecoder(encoding)("replace").decode(sample)
        is_spoilt = "\ufffd" in opening and "\ufffd".encode() not in sample
        if not quiet and (is_spoilt or encoding.lower() not in _UNICODE):
            words = dict.fromkeys(_ACCENTED.findall(opening[:_SHOWN_CHARACTERS]))
            shown = ", ".join(map(repr, sorted(words, key=lambda word: "\ufffd" not in word)[:3]))
            how = "has stray bytes" if is_spoilt else f"is not UTF-8, and was read as {encoding}"
            logger.warning(f"{path} {how}: {shown}. If that is wrong, save it as UTF-8.")
        try:
            yield io.TextIOWrapper(buffered, encoding, "replace" if is_spoilt else "strict")
        except UnicodeError:
            raise UserError(f"{path} mixes text encodings. Save it as UTF-8.") from None


def _encoding(sample: bytes) -> str | None:
    """Bytes are hardly ever UTF-8 by chance, so a stray one among them spoils only itself.

    chardet and charset-normalizer both rule UTF-8 out at the first stray byte.
    """
    text = sample.decode(errors="replace")
    stray = text.count("\ufffd")
    if b"\0" not in sample and len(text) - len(text.encode("ascii", "ignore")) >= 2 * stray:
        return "utf-8-sig"
    import chardet

    encodings = _UNICODE + _CODE_PAGES
    return chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=encodings)["encoding"]


def read_text(path: Path, limit: int = MAX_TEXT_CHARACTERS) -> str:
    """A whole file's text."""
    with open_text(path) as stream:
        text = stream.read(limit + 1)
    if len(text) > limit:
        raise UserError(f"{path} has over {limit:,} characters. Split it.")
    return text


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A whole file's decompressed bytes."""
    whole = io.BytesIO()
    with open_bytes(path) as stream:
        size = path.stat().st_size
        while chunk := stream.read(2**20):
            if max(size, whole.tell() + len(chunk)) > limit:
                raise UserError(f"{path} has over {limit:,} bytes. Split it.")
            whole.write(chunk)
    return whole.getvalue()


@contextmanager
def open_zip(
    path: Path, kind: str, limit: int = MAX_UNPACKED_BYTES, data: bytes | None = None
) -> Iterator[zipfile.ZipFile]:
    """A format that is a ZIP archive. A part that is missing or damaged is a `UserError`."""
    data = read_bytes(path) if data is None else data
    if data.startswith(_OLE_HEADER):
        raise UserError(f"{path} is encrypted, or in an older format. Save it as {kind}, unlocked.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # Python reads no more of a part than the size that the archive states for it.
            parts = archive.infolist()
            _check_growth(path, len(data), sum(part.file_size for part in parts))
            text = (part for part in parts if not part.filename.lower().endswith(_MEDIA))
            if sum(part.file_size for part in text) > limit:
                raise UserError(f"{path} unpacks to over {limit:,} bytes of text. Split it.")
            yield archive
    except (*_DAMAGE, zipfile.BadZipFile, KeyError, RuntimeError, ValueError) as error:
        cause = str(error).strip("'\"")[:100]
        raise UserError(f"{path} is corrupt, or is not {kind} ({cause}). Get a new copy.") from None


def _check_growth(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > max(_FREE_BYTES, MAX_GROWTH * packed):
        raise UserError(
            f"{path} unpacks to over {MAX_GROWTH} times its size, which real text does not. "
            "It is damaged, or was made to fill the memory."
        )


class _Unpacking(io.RawIOBase):
    """Decompressed bytes, which stop as soon as they prove to be a bomb's."""

    def __init__(self, path: Path, packed: IO[bytes], unpacked: IO[bytes]) -> None:
        self._path, self._packed, self._unpacked = path, packed, unpacked
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unpacked.read(len(buffer))
        buffer[: len(data)] = data
        self._count += len(data)
        if self._packed.seekable():
            _check_growth(self._path, self._packed.tell(), self._count)
        return len(data)
