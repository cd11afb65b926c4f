import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.cleaning import Block, clean, clean_text
from crawler.cleaning.marks import is_note_mark
from crawler.extraction import page_from_html

OPENING = "All those who worked beside her in the wards agreed that she was"


@pytest.mark.parametrize(
    ("given_text", "read"),
    [
        ("She was diﬃdent and ﬁrm.", "She was diffident and firm."),
        ("She was gen\xader\xadous and kind\u200bly.", "She was generous and kindly."),
        ("She was dis¬\nhonest and un¬ kind.", "She was dishonest and unkind."),
        ("She was self¬\nreliant and in- tolerant.", "She was self-reliant and intolerant."),
        ("She was _never_ *very* **bold**.", "She was never very bold."),
        ("She was _un_kind, and _not\nat all_ shy.", "She was unkind, and not at all shy."),
        ("She was bold[2] and kind² and calm†.", "She was bold and kind and calm."),
        ("She was bold12 and kind.3 She was calm.*", "She was bold and kind. She was calm."),
        ("She was not [Pg 12] {13} vain [4].", "She was not vain."),
        ("She wasnâ€™t naÃ¯ve.", "She wasn’t naïve."),
        ("B\n\nold as she was, she hid.", "Bold as she was, she hid."),
        ("A rrogant she never was.", "Arrogant she never was."),
        ("A\n\nmodest woman she was.", "A modest woman she was."),
    ],
)
def test_what_is_printed_but_not_read_goes(given_text, read):
    assert clean_text(given_text) == read


@pytest.mark.parametrize(
    "text",
    [
        "She wrote [sic] to Film4 of snake_case, 5 * 3, B52s and 12 m² at 3.15 in the morning.",
        "Her pre- and post-war books sold- not that she cared.",
        "A BBC film of her life was made.\n\nI never saw it.",
        "He wrote to her:\n\nshe never answered.",
    ],
)
def test_ordinary_prose_is_left_alone(text):
    assert clean_text(text) == text


@pytest.mark.parametrize(
    "furniture",
    [
        "\n\n17\n\n",
        "\n\n- 17 -\n\fTHE KIND LADY\n\n",
        "\n\n\n18  THE  KIND  LADY \n\n",
        "\nTHE KIND LADY 19\n",
        "\n\nThe Kind Lady\n\n20\n\n",
        "\n\n\fA Life of Service      21\n\n",
        "\n\n1 So her sister says, in a\nletter of 1854.\n\n22 THE KIND LADY\n\n",
        "\n\n[Illustration: The kind lady]\n\n",
        "\n\n\n",
    ],
)
@pytest.mark.parametrize(("before", "after"), [("never", "vain"), ("im-", "patient")])
def test_a_sentence_runs_over_the_end_of_a_page(furniture, before, after):
    whole = f"{before} {after}".replace("- ", "")
    text = f"{OPENING} {before}{furniture}{after} with them."
    assert clean_text(text) == f"{OPENING} {whole} with them."


def test_heads_go_from_text_that_has_lost_its_line_breaks():
    text = "She was never 12 THE KIND LADY vain, and was im- THE KIND LADY 13 patient."
    assert clean_text(text) == "She was never vain, and was impatient."


def test_a_chapters_title_stays_its_heading_though_it_is_the_running_head_too():
    text = f"{OPENING} not\n\nTHE CRIMEA\n\nvain.\n\nTHE CRIMEA\n\nShe came home."
    prose = clean([Block("THE CRIMEA", 1), Block(text)])
    assert prose.text == f"{OPENING} not vain.\n\nShe came home."
    assert prose.sections == ((0, "THE CRIMEA"),)


def test_double_spacing_makes_no_paragraphs():
    lines = [OPENING, "not proud, and that she was never known to be unkind to poor", "Mary."]
    paragraph = "\n\n".join(lines)
    assert clean_text(f"{paragraph}\n\n\n\n{paragraph}") == "\n\n".join([" ".join(lines)] * 2)


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("*** START OF THE PROJECT GUTENBERG EBOOK A LIFE ***", "*** END OF THE PROJECT GUTENBERG"),
        ("***START OF THE PROJECT GUTENBERG EBOOK A\nLIFE***", "***END OF THE PROJECT GUTENBERG"),
        (
            "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*",
            "End of The Project Gutenberg Etext of A Life",
        ),
    ],
)
def test_project_gutenbergs_header_and_licence_go(start, end):
    book = (
        f"Be careful.\n\n{start}\n\nProduced by volunteers\n\nShe was shy.\n\n{end}\n\nBe kind.\n\n"
    )
    assert clean_text(book * 2) == "She was shy.\n\nShe was shy."


def test_a_real_book_is_as_long_in_html_as_in_text(shared):
    html, text = (
        gzip.decompress((shared / "books" / f"queen-victoria.{form}.gz").read_bytes())
        for form in ("html", "txt")
    )
    texts = page_from_html(html, "book.html", None).text, clean_text(text.decode())
    assert not any("Gutenberg" in text for text in texts)
    assert len(texts[0].split()) == pytest.approx(len(texts[1].split()), rel=0.005)


@pytest.mark.parametrize(
    ("raised", "before", "is_mark"),
    [
        ("12", "shy", True),
        ("[a]", "M", True),
        ("b", "shy", True),
        ("th", "19", False),
        ("r", "M", False),
    ],
)
def test_raised_type_is_a_notes_mark_unless_it_ends_a_word(raised, before, is_mark):
    assert is_note_mark(raised, before) == is_mark


PIECES = ["She was", "shy", "im-", "¬", "\xad", "A", "12", "A LIFE", "_", "*", "[1]", ".", "\f"]
TEXTS = st.lists(st.sampled_from([*PIECES, " ", "\n", "\n\n"]) | st.text(max_size=2)).map("".join)
BLOCKS = st.builds(Block, TEXTS, st.integers(0, 2), st.sampled_from(["", "p. 1"]), st.booleans())


@given(st.lists(BLOCKS, max_size=5))
def test_any_blocks_give_paragraphs_of_one_line_and_offsets_inside_them(blocks):
    prose = clean(blocks)
    assert all(part == " ".join(part.split()) for part in prose.text.split("\n\n"))
    assert all(prose.text[offset].strip() for offset, _ in prose.sections + prose.locators)
