"""Each stated limit, met by a process that has 1 GB of memory and 20 seconds of processor time."""

import gzip
import random
import resource
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import brotli
import openpyxl
import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from crawler.errors import UserError
from crawler.importers.formats import pdf_lines
from tests.crawler.import_formats import (
    dump_page,
    write_dump,
    write_epub,
    write_ods,
    write_warc,
    write_zip,
)

MEGABYTE = 10**6


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def run_import(path):
    command = [sys.executable, "-m", "profiler", "import", path]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)


def bomb(start, filler):
    """Gzip's members can be chained, so two gigabytes take no time to make."""
    member = gzip.compress(filler * (MEGABYTE // len(filler)))
    return lambda path: path.write_bytes(gzip.compress(start) + member * 2000)


def plain(start, filler, size):
    return lambda path: path.write_bytes(start + filler * (size // len(filler)))


def zip_bomb(name, megabytes, level):
    def make(path):
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive,
            archive.open(name, "w") as part,
        ):
            part.writelines(b" " * MEGABYTE for _ in range(megabytes))

    return make


def sparse(path):
    with path.open("wb") as stream:
        stream.truncate(501 * MEGABYTE)


def far_cell(path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["CA1048576"] = "name"
    workbook.save(path)


def one_text_in_many_cells(path):
    cells = '<row><c t="s"><v>0</v></c></row>' * 50_000
    strings = f"<sst><si><t>{'a ' * 16_000}</t></si></sst>"
    write_zip(path, {"xl/sharedStrings.xml": strings, "xl/worksheets/sheet1.xml": cells})


def repeated_cells(path):
    cell = '<table:table-cell office:value-type="float" office:value="1" {}="1000"/>'
    row = '<table:table-row table:number-rows-repeated="1000000">{}</table:table-row>'
    write_ods(path, row.format(cell.format("table:number-columns-repeated")))


def large_workbook(path):
    """Just compressible enough to pass for real text."""
    noise = random.Random(0).randbytes(3000)
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as part,
    ):
        part.writelines(noise.ljust(MEGABYTE) for _ in range(501))


def many_pages(path):
    with pypdfium2.PdfDocument.new() as document:
        for _ in range(10_001):
            document.new_page(10, 10).close()
        document.save(path)


def pdf_bomb(path):
    packer = zlib.compressobj()
    drawing = b"BT /F 9 Tf (a) Tj ET\n" * 50_000
    first, again = (packer.compress(drawing) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    stream = first + again * 900
    path.write_bytes(
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>" % (len(stream), stream)
    )


def page_bomb(path):
    body = brotli.compress(bytes(30 * MEGABYTE), quality=1)
    write_warc(path, [("https://example.org", body, {"Content-Encoding": "br"})])


def entities(path):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    write_zip(path, {"word/document.xml": f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]><a>&e9;</a>'})


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt.gz", bomb(b"", b"a "), "300 times its size"),
        ("a.csv.gz", bomb(b"name,text\n", b" " * 999 + b"\n"), "300 times its size"),
        ("a.warc.gz", bomb(b"WARC/1.0\nContent-Length: 9999999999\n\n", b"a"), "300 times"),
        ("a.txt", plain(b"", b"a ", 51 * MEGABYTE), "over 50,000,000 characters"),
        ("a.jsonl", plain(b'{"text": "', b"a ", 51 * MEGABYTE), "over 50,000,000 characters"),
        ("a.csv", plain(b'name,text\nA,"', b"a" * 99 + b"\n", 51 * MEGABYTE), "a row of over"),
        ("b.csv", plain(b"name,text\n", b",", 3 * MEGABYTE), "2,000,000 values"),
        ("b.jsonl", plain(b'{"text": [', b"{},", 7 * MEGABYTE), "2,000,000 values"),
        ("a.html", plain(b"", b"<p>", 21 * MEGABYTE), "over 20,000,000 bytes"),
        ("a.xml", plain(b"<mediawiki>", b"<a>", MEGABYTE), "over 200 deep"),
        ("b.xml", plain(b"<mediawiki><page>", b"a", 21 * MEGABYTE), "element of over"),
        ("a.docx", entities, "declares XML entities"),
        ("b.docx", zip_bomb("word/document.xml", 101, 1), "over 100,000,000 bytes of text"),
        ("a.epub", zip_bomb("a.png", 30, 6), "300 times its size"),
        ("b.epub", lambda path: write_epub(path, {"a": "<div>" * MEGABYTE}), "200,000 tags"),
        ("a.xlsx", zip_bomb("xl/sharedStrings.xml", 30, 6), "300 times its size"),
        ("b.xlsx", far_cell, "over 20,000,000 cells"),
        ("c.xlsx", one_text_in_many_cells, "a sheet of over 500,000,000 bytes"),
        ("d.xlsx", large_workbook, "over 500,000,000 bytes of text"),
        ("a.ods", repeated_cells, "not a workbook that can be read"),
        ("c.pdf", pdf_bomb, "needs more memory or time"),
        ("b.html", plain(b"", b"<p>a", 3 * MEGABYTE), "over 200,000 tags"),
        ("b.txt", plain(b"", b"a\n\n", 2 * MEGABYTE), "over 500,000 lines"),
        ("a.md", plain(b"", b"a ", 6 * MEGABYTE), "over 5,000,000 characters"),
        ("a.pdf", many_pages, "over 10,000 pages"),
        ("b.pdf", sparse, "over 500,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_a_file_past_a_limit_is_refused(name, make, cause):
    make(Path(name))
    result = run_import(name)
    Path(name).unlink()
    assert result.stderr.startswith(f"Error: {name}")
    assert cause in result.stderr
    assert not Path("profiles.db").exists()


def test_a_pdf_of_too_much_text_is_refused(monkeypatch):
    canvas = Canvas("a.pdf")
    canvas.drawString(50, 50, "Twenty-one characters")
    canvas.save()
    monkeypatch.setattr(pdf_lines, "MAX_TEXT_CHARACTERS", 20)
    with pypdfium2.PdfDocument("a.pdf") as document, pytest.raises(UserError, match="over 20 char"):
        list(pdf_lines._leaves(document))


def test_the_process_that_reads_a_pdf_is_ended_at_its_time_limit():
    script = (
        "from crawler.importers.formats import pdf_lines as reader; reader.MAX_SECONDS = 1\n"
        "reader._leaves = lambda document: filter(None, iter(int, 1)); reader.main()"
    )
    canvas = Canvas(None)
    canvas.showPage()
    command = [sys.executable, "-c", script]
    ended = subprocess.run(command, input=canvas.getpdfdata(), timeout=60)
    assert ended.returncode < 0


def test_a_page_that_unpacks_past_the_limit_is_set_aside():
    page_bomb(Path("a.warc"))
    assert "a page of over 20,000,000 bytes" in run_import("a.warc").stdout


def test_markup_that_never_closes_takes_no_longer_than_prose():
    openers = [
        "{{",
        "[[",
        "<ref>",
        "<!--",
        "[http://a ",
        "<a ",
        "( ",
        "{{lang|a|",
        "=",
        ":''",
        "<ref ",
    ]
    sources = [opener * (200_000 // len(opener)) for opener in openers]
    sources += ["{{" * 40 + "]]" * 50_000, "".join(random.Random(0).choices(openers, k=40_000))]
    pages = (
        dump_page(f"P {n}", f"[[Category:1 births]]He was\n{x}") for n, x in enumerate(sources)
    )
    write_dump("a.xml", pages)
    assert f"{len(sources)} new people" in run_import("a.xml").stdout
