"""Read the biographies among the web pages in a WARC file (ISO 28500)."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.message import Message
from http.client import HTTPException, parse_headers
from pathlib import Path
from typing import IO, NamedTuple

import urllib3

from crawler.errors import UserError
from crawler.extraction import as_page
from crawler.extraction.document import MAX_TAGS, read_document
from crawler.extraction.markup import decode
from crawler.extraction.verdicts import judge
from crawler.files.dates import stated_date
from crawler.files.opening import MAX_PAGE_BYTES, open_bytes
from crawler.importers.formats.subjects import person_of
from crawler.importers.texts import NOT_A_BIOGRAPHY, Text
from crawler.people import Person

_CHUNK_SIZE = re.compile(rb"(?:\r\n)?([0-9a-fA-F]{1,8})(?:;[^\r\n]{0,200})? *\r\n")
_SUCCESS = re.compile(rb"HTTP/[\d.]+ 200\b")
_TOO_LARGE = f"a page of over {MAX_PAGE_BYTES:,} bytes or {MAX_TAGS:,} tags"
_NOT_A_PAGE = "not a web page"


class Capture(NamedTuple):
    """A page as the server sent it."""

    url: str
    date: str
    body: bytes
    charset: str | None = None
    encoding: str = ""

    @property
    def size(self) -> int:
        return len(self.body) * (5 if self.encoding else 1)


def read_records(path: Path, name: str | None) -> Iterator[Capture | str]:
    """Each captured page, or the reason that a capture is not one."""
    with open_bytes(path) as stream:
        number = 0
        while line := stream.readline(100):
            if not line.strip():
                continue
            number += 1
            headers = _headers(stream) if line.startswith(b"WARC/") else None
            length = str(headers.get("Content-Length", "")).strip() if headers else ""
            if not headers or not re.fullmatch("[0-9]{1,18}", length):
                raise UserError(f"{path} is damaged at record {number:,}, or is not a WARC file.")
            block = stream.read(min(int(length), MAX_PAGE_BYTES))
            left = int(length) - len(block)
            while left and (skipped := len(stream.read(min(left, 2**20)))):
                left -= skipped
            if left:
                raise UserError(f"{path} is cut short at record {number:,}. Get a new copy.")
            if headers.get("WARC-Type") in ("response", "resource"):
                capture = _capture(headers, block)
                yield _TOO_LARGE if capture and len(block) < int(length) else capture or _NOT_A_PAGE


def _headers(stream: IO[bytes]) -> Message | None:
    with suppress(HTTPException):
        return parse_headers(stream)
    return None


def _capture(record: Message, block: bytes) -> Capture | None:
    # The parser reads headers as Latin-1, and WARC writes them as UTF-8.
    url = str(record.get("WARC-Target-URI", "")).encode("latin-1", "replace")
    address = url.decode(errors="replace").strip().strip("<>")
    stream, headers = io.BytesIO(block), record
    if record.get("WARC-Type") == "response":
        headers = (_SUCCESS.match(stream.readline()) and _headers(stream)) or Message()
    if "html" not in headers.get_content_type() or not address.startswith(("http://", "https://")):
        return None
    body = stream.read()
    if "chunked" in str(headers.get("Transfer-Encoding", "")).lower():
        body = _unchunked(body)
    encoding = str(headers.get("Content-Encoding", ""))
    date = str(record.get("WARC-Date", ""))
    return Capture(address, date, body, headers.get_content_charset(), encoding)


def _unchunked(body: bytes) -> bytes:
    chunks, at = [], 0
    while found := _CHUNK_SIZE.match(body, at):
        at = found.end() + int(found[1], 16)
        chunks.append(body[found.end() : at])
    # Some archivers store the body whole, under the header that said otherwise.
    return b"".join(chunks) if chunks else body


def as_text(capture: Capture, path: Path, name: str | None) -> Text | str:
    body = _decompressed(capture)
    if len(body) > MAX_PAGE_BYTES or body.count(b"<") > MAX_TAGS:
        return _TOO_LARGE
    html = decode(body, capture.charset)
    document = read_document(html, capture.url)
    verdict = judge(document, Person(name) if name else None)
    if not verdict.biography or not document.text:
        return NOT_A_BIOGRAPHY + (f" of {name}" if name else "")
    person = person_of(document, name)
    is_article = document.wiki and document.wiki.wikipedia and not document.quotations
    # A title alone is too often a namesake's, a relative's or a place's.
    if person is None or not (name or is_article or person.born):
        return "its subject's name and year of birth are unclear (give --name)"
    page = as_page(document, verdict)
    # A page is no younger than its capture, which is all that a cutoff needs to know.
    page = replace(page, dated=page.dated or stated_date(capture.date))
    return Text(person, page, f"{path} ({capture.url})", html=html, found=True)


def _decompressed(capture: Capture) -> bytes:
    if capture.encoding and not capture.body.lstrip().startswith(b"<"):
        headers = {"Content-Encoding": capture.encoding}
        response = urllib3.HTTPResponse(io.BytesIO(capture.body), headers, preload_content=False)
        with suppress(urllib3.exceptions.HTTPError):
            return response.read(MAX_PAGE_BYTES + 1)
    return capture.body
