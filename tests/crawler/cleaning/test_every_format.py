"""One life, with a printer's and a scanner's noise in it, reads the same in every format."""

import csv
import json
import textwrap
from pathlib import Path

import docx
import pytest
import reportlab
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

import profiler
from crawler.corpus.pages import pages_of
from crawler.corpus.people import get_person
from crawler.importers.sources import import_paths
from profiler.analysis import listing
from profiler.database import Database
from tests.crawler import import_formats as formats
from tests.standin import article, web_page

NAME = "Mary Anning"
LIFE = [
    "Mary Anning was an English collector of fossils who was born at Lyme Regis in 1799. Her "
    "father made cabinets, and she went with him to the cliffs from an early age.",
    "Those who knew her best agreed that Anning was not vain, and that she was never selfish. "
    "She was impatient by nature, but she was generous to the poor of the town.",
    "Diffident as a girl, she grew confident in later life. Anning was not unkind, although her "
    "neighbours found her difficult. She died in 1847 and was buried by the church.",
]
SYLLABLES = {
    "impatient": 2,
    "generous": 5,
    "selfish.": 4,
    "confident": 5,
    "unkind,": 2,
    "collector": 3,
}
NOISES = ["ligature", "soft hyphen", "broken", "italics", "note", "page", "hidden", "struck"]
#: For each word of the life, the noise that it gets.
WORDS = sum(len(paragraph.split()) for paragraph in LIFE)
NOISE = st.lists(st.sampled_from(["", "", *NOISES]), min_size=WORDS, max_size=WORDS)

TYPED = {
    "broken": "{head}¬\n{tail}",
    "italics": "_{word}_",
    "note": "{word}[7]",
    "page": "\n\n{page}  LIFE OF MARY ANNING\n\n{word}",
}
HTML = {
    "broken": "{head}-<br>{tail}",
    "italics": "<i>{word}</i>",
    "note": '{word}<sup><a href="#n">7</a></sup>',
    "page": '<span class="pagenum">{page}</span>{word}',
    "hidden": '<span style="display: none">lazy </span>{word}',
    "struck": "<del>cruel </del>{word}",
}
MARKDOWN = HTML | {"italics": "*{word}*", "note": "{word}[^7]", "struck": "~~cruel~~ {word}"}
WIKITEXT = HTML | {"italics": "''{word}''", "note": "{word}<ref>Lazy.</ref>", "page": "{word}"}


def noisy(noise):
    """Each paragraph's words, with the kind of noise that is left for the format to render."""
    kinds = iter(noise)
    for paragraph in LIFE:
        words = []
        for word, kind in zip(paragraph.split(), kinds, strict=False):
            cut = SYLLABLES.get(word)
            if kind == "ligature":
                word = word.replace("ffi", "ﬃ").replace("fi", "ﬁ")
            elif kind == "soft hyphen" and cut:
                word = f"{word[:cut]}\xad{word[cut:]}"
            # A page may end between any two words, but two heads never share a line's length.
            is_crowded = kind == "page" and (len(words) < 4 or "page" in dict(words[-4:]).values())
            is_unfit = (kind == "broken" and not cut) or (kind == "page" and not word.islower())
            words.append((word, "" if is_crowded or is_unfit else kind))
        yield words


def marked_up(noise, forms):
    def render(number, word, kind):
        cut = SYLLABLES.get(word, 0)
        form = forms.get(kind, "{word}")
        return form.format(word=word, head=word[:cut], tail=word[cut:], page=number + 10)

    return [" ".join(render(n, *word) for n, word in enumerate(words)) for words in noisy(noise)]


def typed(noise, spacing="\n"):
    def wrapped(paragraph):
        return "\n".join(textwrap.fill(line, 66) for line in paragraph.split("\n"))

    return "\n\n".join(map(wrapped, marked_up(noise, TYPED))).replace("\n", spacing)


def write_docx(path, noise):
    document = docx.Document()
    for (first, _), *words in noisy(noise):
        frame = OxmlElement("w:framePr", {qn("w:dropCap"): "drop"})
        document.add_paragraph(first[0])._p.get_or_add_pPr().append(frame)
        paragraph = document.add_paragraph(first[1:])
        for word, kind in words:
            if kind in ("hidden", "struck"):
                font = paragraph.add_run(" lazy").font
                font.hidden, font.strike = kind == "hidden", kind == "struck"
            paragraph.add_run(f" {word}").italic = kind == "italics"
            if kind == "note":
                paragraph.add_run("7").font.superscript = True
    document.save(str(path))


def write_pdf(path, noise):
    pdfmetrics.registerFont(TTFont("Vera", Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"))
    paragraphs = marked_up(noise, {"note": "{word}^", "broken": "{head}-\xa0{tail}"})
    lines = [
        line
        for paragraph in paragraphs
        for line in textwrap.wrap("    " + paragraph.replace("ﬃ", "fﬁ").replace("\xad", ""), 60)
    ]
    canvas = Canvas(str(path))
    for page, start in enumerate(range(0, len(lines), 4), 1):
        canvas.setFont("Vera", 8)
        canvas.drawString(72, 800, f"{page}   Life of Mary Anning")
        for row, line in enumerate(lines[start : start + 4]):
            pen = canvas.beginText(72 + 20 * line.startswith(" "), 760 - 14 * row)
            for number, part in enumerate(line.strip().split("^")):
                for text, size, rise in [("7" * bool(number), 7, 3), (part, 11, 0)]:
                    pen.setFont("Vera", size)
                    pen.setRise(rise)
                    pen.textOut(text)
            canvas.drawText(pen)
        canvas.showPage()
    canvas.save()


def write(path, noise):
    html = marked_up(noise, HTML)
    match path.name:
        case "life.txt":
            path.write_text(typed(noise), "utf-8")
        case "double.txt":
            path.write_text(typed(noise, "\n\n"), "utf-8")
        case "life.csv":
            with path.open("w", encoding="utf-8", newline="") as stream:
                csv.writer(stream).writerows([("name", "text"), (NAME, typed(noise))])
        case "life.jsonl":
            path.write_text(json.dumps({"name": NAME, "text": typed(noise, "\r\n")}))
        case "life.md":
            path.write_text("<div>\n" + "\n\n".join(marked_up(noise, MARKDOWN)), "utf-8")
        case "life.html":
            path.write_text(web_page(NAME, html), "utf-8")
        case "wiki.html":
            path.write_text(article(NAME, [], more="".join(f"<p>{p}</p>" for p in html)), "utf-8")
        case "life.warc":
            formats.write_warc(path, [("https://example.org/a", web_page(NAME, html).encode())])
        case "life.epub":
            formats.write_epub(path, {"a": "".join(f"<p>{p}</p>" for p in html)})
        case "life.xml":
            source = "\n\n".join([*marked_up(noise, WIKITEXT), "[[Category:1799 births]]"])
            formats.write_dump(path, [formats.dump_page(NAME, source)])
        case "life.docx":
            write_docx(path, noise)
        case "life.pdf":
            write_pdf(path, noise)


def findings(mentions, statements):
    return (
        [(one.marker, one.about, one.sentence) for one in mentions],
        [(one.sentence, one.facets) for one in statements],
    )


@pytest.fixture(scope="module")
def expected():
    text = "\n\n".join(LIFE)
    found = findings(listing.text_mentions(text, NAME), listing.text_statements(text, NAME))
    assert {("vain", "denied"), ("impatient", "subject")} <= {one[:2] for one in found[0]}
    return found


@pytest.mark.parametrize(
    "file",
    [
        *("life.txt", "double.txt", "life.csv", "life.jsonl", "life.md", "life.html", "wiki.html"),
        *("life.warc", "life.epub", "life.xml", "life.docx", "life.pdf"),
    ],
)
def test_every_format_gives_the_same_mentions_and_statements(file, expected):
    @settings(max_examples=3 if file == "life.pdf" else 10, phases=[Phase.generate])
    @given(NOISE)
    def check(noise):
        write(Path(file), noise)
        with db.transaction():
            db.conn.execute("DELETE FROM people")
        import_paths(db, [file], name=NAME)
        (page,) = pages_of(db, get_person(db, NAME))
        assert page.text.split() == " ".join(LIFE).split()
        assert findings(profiler.mentions(db), profiler.statements(db)) == expected

    with Database(create=True) as db:
        check()


def test_so_does_a_pipe(cli, expected):
    noise = [NOISES[number % len(NOISES)] for number in range(WORDS)]
    rows = cli("mentions", "-", "--name", NAME, "--json", stdin=typed(noise)).json
    assert [(row["marker"], row["about"], row["sentence"]) for row in rows] == expected[0]
