import json
from pathlib import Path

import docx
import pypdf
import pytest
from PIL import Image

from crawler.cleaning.spelling import Spelling
from crawler.importers.formats.docx import read_docx
from crawler.importers.formats.epub import read_epub
from crawler.importers.formats.pdf import read_pdf
from tests.crawler.import_formats import contents, select, write_epub, write_pdf, write_zip

BOOK = Path("book.pdf")
PAGES = [
    [
        ("Early Life", 18),
        "   As a child she was thought by all who knew her to be both imagi-",
        "native and restless, although her tutors also found her very self-",
        "disciplined.1",
        "   Her mother, who had little patience with poets, saw to it that she",
        "was taught mathematics, and was pleased to find that she was not at",
        ("1 So her letters say.", 8),
    ],
    ["all lazy, and that she would gladly work at one problem for a week."],
    [("Character", 18), "   She was witty in company, and her friends thought her a bold talker."],
]


def at(page, outline, word):
    offset = page.text.index(word)
    return [label for start, label in getattr(page, outline) if start <= offset][-1]


def test_a_pdf_gives_prose_without_heads_numbers_notes_or_broken_words():
    write_pdf(BOOK, PAGES, head="The Life of Ada Lovelace")
    page = read_pdf(BOOK)
    assert page.text.split("\n\n") == [
        "As a child she was thought by all who knew her to be both imaginative and restless, "
        "although her tutors also found her very self-disciplined.",
        "Her mother, who had little patience with poets, saw to it that she was taught "
        "mathematics, and was pleased to find that she was not at all lazy, and that she would "
        "gladly work at one problem for a week.",
        "She was witty in company, and her friends thought her a bold talker.",
    ]
    assert [at(page, "locators", word) for word in ("not at", "all lazy", "witty")] == [
        "p. 1",
        "p. 2",
        "p. 3",
    ]
    assert [label for _, label in page.sections] == ["Early Life", "Character"]


def test_a_pdf_cites_the_printed_page_beside_its_own():
    write_pdf(BOOK, PAGES, head="A Life", first_number=41)
    assert at(read_pdf(BOOK), "locators", "witty") == "p. 43 (PDF page 3)"


def test_bookmarks_name_a_pdfs_sections():
    pages = [["She was shy as a child."], ["She was bold as a woman."]]
    write_pdf(BOOK, pages, bookmarks=[(0, "Youth"), (1, "Prime")])
    assert at(read_pdf(BOOK), "sections", "bold") == "Prime"


def test_sentences_that_open_each_page_alike_are_not_running_heads():
    write_pdf(BOOK, [[f"In {1830 + n} she was ill.", "She was patient."] for n in range(6)])
    assert read_pdf(BOOK).text.count("she was ill") == 6


@pytest.mark.parametrize(
    ("elsewhere", "line", "following", "joined"),
    [
        ("", "was consci-", "entious, and", "was conscientious,"),
        ("", "was absent-", "minded", "was absent-minded"),
        ("", "was self-", "ish", "was selfish"),
        ("", "was happy-go-", "lucky", "was happy-go-lucky"),
        ("", "the Anglo-", "Irish", "the Anglo-Irish"),
        ("", "in 1815-", "1852", "in 1815-1852"),
        ("a power-hungry man", "was power-", "hungry", "was power-hungry"),
        ("a warmhearted man", "was warm-", "hearted", "was warmhearted"),
        ("", "in 1815–", "1852", "in 1815–1852"),
        pytest.param("a low\n" * 99, "was low-", "key", "was low-key", id="breaks-no-word"),
        ("", "both pre-", "and post-war", "both pre-"),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_in_a_compound(elsewhere, line, following, joined):
    assert (
        Spelling(f"{elsewhere} {line}\n{following}".split("\n")).mend(line, following)[0] == joined
    )


def test_a_word_document_cites_its_chapters():
    document = docx.Document()
    document.add_heading("A Life", 0)
    for chapter, text in [("Youth", "She was shy."), ("Prime", "She was ")]:
        document.add_heading(chapter, 1)
        document.add_heading("Character", 2)
        paragraph = document.add_paragraph(text)
    paragraph.add_run("bo").bold = True
    paragraph.add_run("ld.")
    document.add_paragraph("Figure 1", style="Caption")
    document.save("book.docx")
    page = read_docx(Path("book.docx"))
    assert page.text == "She was shy.\n\nShe was bold."
    assert page.locators == ((0, "Youth"), (14, "Prime"))
    assert at(page, "sections", "bold") == "Prime > Character"


def test_tracked_deletions_are_not_read():
    runs = (
        "<w:r><w:t>She was </w:t></w:r><w:del><w:r><w:delText>not </w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>shy.</w:t></w:r></w:ins>"
    )
    body = f'<w:document xmlns:w="w"><w:body><w:p>{runs}</w:p></w:body></w:document>'
    write_zip("book.docx", {"word/document.xml": body})
    assert read_docx(Path("book.docx")).text == "She was shy."


CHAPTERS = {
    "z.xhtml": '<![x ]><h1>Youth</h1><p>She was&nbsp;shy.<a epub:type="noteref">1</a></p>'
    '<aside epub:type="footnote"><p>A note.</p></aside>',
    "a.xhtml": '<h1>Prime</h1><h2>Friends</h2><p>She was <i>bold</i> and <span title="7" '
    'epub:type="pagebreak"/>witty.</p><h1 id="end">Age</h1><p>She was calm.</p>',
}
CONTENTS = {"z.xhtml": "Youth", "a.xhtml": "Prime", "a.xhtml#end": "Age"}


@pytest.mark.parametrize("how", [{}, {"contents": CONTENTS}, {"contents": CONTENTS, "ncx": True}])
def test_an_epub_is_read_in_its_order_and_cites_chapter_and_page(how):
    write_epub("book.epub", CHAPTERS, **how)
    page = read_epub(Path("book.epub"))
    assert page.text == "She was shy.\n\nShe was bold and witty.\n\nShe was calm."
    cited = [at(page, "locators", word) for word in ("shy", "bold", "witty", "calm")]
    prime = "Prime" if how else "Prime, Friends"
    assert cited == ["Youth", prime, f"{prime}, p. 7", "Age, p. 7"]
    assert at(page, "sections", "bold") == "Prime > Friends"
    assert (page.title, page.dated) == ("A Life", "1921-04-07")


def test_an_epubs_style_sheet_hides_text_and_a_page_mark_on_a_paragraph_does_not():
    body = (
        '<link rel="stylesheet" href="a.css"/><p>She was <i class="cut">not </i>shy.</p>'
        '<p class="no-toc" epub:type="pagebreak" title="8">She was kind.</p>'
    )
    write_epub("book.epub", {"a": body}, extra={"book/a.css": "i.cut { display: none }"})
    page = read_epub(Path("book.epub"))
    assert (page.text, page.locators) == ("She was shy.\n\nShe was kind.", ((14, "p. 8"),))


def test_the_pages_of_a_pdf_that_are_scans_are_named(caplog):
    write_pdf("text.pdf", PAGES)
    Image.new("L", (50, 50)).save("scan.pdf")
    writer = pypdf.PdfWriter()
    writer.append("text.pdf")
    writer.append("scan.pdf")
    writer.write(BOOK)
    assert "witty" in read_pdf(BOOK).text
    assert "1 of its 4 pages are pictures with no text, and were not read (4)" in caplog.text


def test_a_book_is_stored_with_its_date_and_locators(cli):
    write_pdf(BOOK, PAGES)
    assert cli("import", BOOK, "--name", "Ada Lovelace", "--date", "1918-05").code == 0
    ((url, dated, locators),) = select("SELECT url, dated, locators FROM pages WHERE kept")
    assert (url, dated, json.loads(locators)[0]) == ("book.pdf", "1918-05", [0, "p. 1"])


def cut_short(path):
    write_pdf(path, PAGES)
    path.write_bytes(path.read_bytes()[:700])


def drm(path):
    locks = '<encryption><CipherReference URI="book/a.xhtml"/></encryption>'
    write_epub(path, CHAPTERS, extra={"META-INF/encryption.xml": locks})


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("x.pdf", cut_short, "corrupt"),
        ("x.pdf", Path.touch, "corrupt"),
        ("x.pdf", lambda path: write_pdf(path, PAGES, encrypt="secret"), "encrypted"),
        ("x.pdf", lambda path: Image.new("L", (50, 50)).save(path), "scanned"),
        ("x.docx", lambda path: path.write_text("She was shy."), "corrupt"),
        ("x.docx", lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(99)), "encrypted"),
        ("x.docx", lambda path: docx.Document().save(str(path)), "has no text"),
        ("x.epub", lambda path: write_zip(path, {"a": "b"}), "is not an EPUB"),
        ("x.epub", drm, "DRM"),
    ],
)
def test_a_book_that_cannot_be_read_is_named_and_changes_nothing(cli, name, make, cause):
    Path("ada.txt").write_text("She was shy.")
    cli("import", "ada.txt")
    before = contents()
    write_pdf(BOOK, PAGES)
    make(Path(name))
    result = cli("import", BOOK, name, "--name", "Ada")
    assert (result.code, name in result.err, cause in result.err) == (1, True, True)
    assert contents() == before
