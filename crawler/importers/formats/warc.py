"""Read the biographies among the web pages in a WARC file (ISO 28500)."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.message import Message
from pathlib import Path
from typing import NamedTuple

import urllib3
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.limitreader import LimitReader
from warcio.recordloader import ArcWarcRecord, ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeadersParser

from crawler.errors import UserError
from crawler.extraction import as_page
from crawler.extraction.document import MAX_TAGS, read_document
from crawler.extraction.markup import decode
from crawler.extraction.verdicts import judge
from crawler.files.dates import stated_date
from crawler.files.opening import MAX_PAGE_BYTES, open_bytes
from crawler.importers.formats.saved_page import person_of
from crawler.importers.texts import NOT_A_BIOGRAPHY, Text
from crawler.people import Person

_MAX_HEADER_BYTES = 1_000_000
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
    loader = ArcWarcRecordLoader()
    with open_bytes(path) as stream:
        lines = filter(bytes.strip, iter(lambda: stream.readline(100), b""))
        for number, line in enumerate(lines, 1):
            # warcio's own iterator reads headers of any length, and ends quietly at a cut.
            limited = LimitReader(stream, _MAX_HEADER_BYTES)
            record = None
            with suppress(ArchiveLoadFailed):
                record = loader.parse_record_stream(limited, line, "warc", no_record_parse=True)
            if record is None or record.length is None or not limited.limit:
                raise UserError(f"{path} is damaged at record {number:,}, or is not a WARC file.")
            limited.limit = record.length
            is_capture = record.rec_type in ("response", "resource")
            capture = _capture(record) if is_capture else None
            while limited.read(2**20):
                pass
            if limited.limit:
                raise UserError(f"{path} is cut short at record {number:,}. Get a new copy.")
            if capture:
                yield capture


def _capture(record: ArcWarcRecord) -> Capture | str:
    headers, block = record.rec_headers, record.raw_stream
    url, date = (headers[name] or "" for name in ("WARC-Target-URI", "WARC-Date"))
    if not url.startswith(("http://", "https://")) or not record.length:
        return _NOT_A_PAGE
    if record.rec_type == "response":
        limited = LimitReader(block, _MAX_HEADER_BYTES)
        headers = StatusAndHeadersParser([], verify=False).parse(limited, limited.readline() or " ")
        if headers.get_statuscode() != "200":
            return _NOT_A_PAGE
    content = Message()
    content["Content-Type"] = headers["Content-Type"] or ""
    if "html" not in content.get_content_type():
        return _NOT_A_PAGE
    if record.length > MAX_PAGE_BYTES:
        return _TOO_LARGE
    body = block.read()
    if "chunked" in (headers["Transfer-Encoding"] or "").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    encoding = headers["Content-Encoding"] or ""
    return Capture(url, date, body, content.get_content_charset(), encoding)


def as_text(capture: Capture, path: Path, name: str | None) -> Text | str:
    body = _decompressed(capture)
    if len(body) > MAX_PAGE_BYTES or body.count(b"<") > MAX_TAGS:
        return _TOO_LARGE
    html = decode(body, capture.charset)
    document = read_document(html, capture.url, with_leads=False)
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
