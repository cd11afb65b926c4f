import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.extraction import page_from_html
from crawler.extraction.document import read_document
from tests.standin import LOVELACE, article, web_page

FURNISHED = """
<div class="hatnote">For the film, see elsewhere.</div>
<table class="infobox"><tr><td><p>Infobox</p></td></tr></table>
<p>Ada (<span class="IPA">/ˈeɪdə/</span>; 1815) was shy.<sup class="reference">[1]</sup>
<script>showToc()</script></p>
<div class="thumb"><div class="thumbcaption">Caption</div></div>
<figure><figcaption>Caption</figcaption></figure>
{life}
<blockquote><p>She is bold.</p></blockquote>
{temper}
<p>She was kind.<sup class="noprint Inline-Template">[<i>who?</i>]</sup></p>
<ul><li>A list of works</li></ul>
{references}
<p>A cited book.</p>
"""
HEADINGS = {"life": (2, "Life"), "temper": (3, "Temper"), "references": (2, "References")}
MARKUPS = {
    "old parser": '<h{0}><span class="mw-headline">{1}</span>'
    '<span class="mw-editsection">[<a>edit source</a>]</span></h{0}>',
    "wrapped headings": '<div class="mw-heading"><h{0}>{1}</h{0}>'
    '<span class="mw-editsection">[edit]</span></div>',
    "Parsoid": '</section><section data-mw-section-id="1"><h{0}>{1}</h{0}>',
}


def saved(shared, pattern):
    return gzip.decompress(next((shared / "pages").glob(pattern)).read_bytes())


@pytest.mark.parametrize("markup", MARKUPS)
def test_mediawiki_gives_prose_and_quotations_with_headings_as_sections(markup):
    headings = {name: MARKUPS[markup].format(*heading) for name, heading in HEADINGS.items()}
    body = f"<section>{FURNISHED.format(**headings)}</section>"
    page = page_from_html(article("Ada", [], more=body), "a.html", None)
    assert page.text == "Ada (1815) was shy.\n\nShe is bold.\n\nShe was kind."
    assert [(page.text[at : at + 7], name) for at, name in page.sections] == [
        ("She is ", "Life"),
        ("She was", "Life > Temper"),
    ]


def test_another_site_gives_its_article_with_its_date_and_licence():
    head = (
        '<script type="application/ld+json">{"datePublished": "2001-02-03T04:05"}</script>'
        '<link rel="license" href="https://creativecommons.org/licenses/by-nc/4.0/">'
    )
    paragraphs = [LOVELACE[0], f"</p><h2>Work</h2><p>{LOVELACE[1]}", "Read more: Engines."]
    html = web_page("Ada Lovelace", paragraphs, head=head, more="<footer>Our terms.</footer>")
    page = page_from_html(html, "https://www.example.org/ada", None)
    assert page.text == "\n\n".join(LOVELACE)
    assert page.sections == ((len(LOVELACE[0]) + 2, "Work"),)
    assert (page.source, page.dated, page.licence) == ("example.org", "2001-02-03", "CC BY-NC 4.0")


@pytest.mark.parametrize(
    ("here", "link", "following"),
    [
        ("/ada", '<a href="?page=2">2</a>', "/ada?page=2"),
        ("/ada/", '<a href="/ada/2/" rel="next">On</a>', "/ada/2/"),
        ("/ada/2", '<a href="3">Next »</a>', "/ada/3"),
        ("/ada.html", '<a href="ada-2.html">Next page</a>', "/ada-2.html"),
        ("/ada/1.html", '<a href="2.html">Next</a>', "/ada/2.html"),
        ("/life?id=7", '<a href="?id=7&amp;page=2">Next</a>', "/life?id=7&page=2"),
        ("/ada", '<a href="/babbage" rel="next">Next</a>', None),
        ("/life?id=1", '<a href="?id=2">Next</a>', None),
        ("/ada", '<a href="/news?page=2">Next</a>', None),
    ],
)
def test_only_the_next_number_of_the_same_text_is_its_next_page(here, link, following):
    site = "https://example.org"
    document = read_document(web_page("Ada", LOVELACE, more=link), site + here)
    assert document.next_url == (following and site + following)


@pytest.mark.parametrize(
    ("pattern", "present", "absent"),
    [
        ("*org_albert-einstein*", "was a German-born theoretical", ["[1]", "Retrieved", "ISBN"]),
        ("*org_douglas-adams*", "was an English author", ["[1]", "Retrieved", "Resting place"]),
        ("*org_john-f-kennedy_d59*", "John Fitzgerald Kennedy (May", ["showToc", "[edit]"]),
        ("britannica-com_alfred*", "complex personality", ["Our editors", "Inventions:"]),
    ],
)
def test_real_pages_give_their_prose_alone(shared, pattern, present, absent):
    text = page_from_html(saved(shared, pattern), "page.html", None).text
    assert present in text
    assert [words for words in absent if words in text] == []


def test_a_real_article_gives_its_revision_date_and_licence(shared):
    page = page_from_html(saved(shared, "*org_albert-einstein*"), "page.html", None)
    assert (page.revision, page.dated, page.licence) == ("755179169", "2016-12-16", "CC BY-SA 3.0")


FIRST, LAST = (f"<p>{paragraph}</p>" for paragraph in LOVELACE)
SHY = "In company she was shy, and her friends had to draw her out."
TEASER = '<li><a href="/{0}">Another life</a><p>She was bold, and is number {0} here.</p></li>'


def text_of_page(body, head=""):
    html = f"<title>Ada Lovelace</title>{head}<nav><a href='/'>Home</a></nav>{body}"
    return page_from_html(html, "page.html", None).text


@pytest.mark.parametrize(
    "body",
    [
        '<main>{first}<section id="social-circle"><h2>Social circle</h2><p>{shy}</section>{last}',
        '<main>{first}<div id="related-work"><h2>Related work</h2><p>{shy}</div>{last}</main>',
        '<article>{first}<div class="no-toc share-alike">{shy}</div>{last}</article>',
        '<main>{first}<div class="comments"><h2>Comments of friends</h2>{shy}</div>{last}</main>',
        '<p><a href="/">{first}<p>{shy}</p>{last}',
        '<div class="has-sidebar">{first}<p>{shy}</p>{last}</div>',
        '<div class="text">{first}</div><div class="ad">Buy now.</div><div class="text"><p>{shy}'
        '</div><div class="ad">Buy more.</div><div class="text">{last}</div>',
        "{first}<figure><blockquote>{shy}</blockquote><figcaption>A friend.</figcaption></figure>"
        "{last}",
        "<body>{first}</body></html><p>{shy}{last}",
        "{first}" + "<div>" * 3000 + "{shy}{last}",
        "{first}" + "<p><font size=3>" * 3000 + "{shy}{last}",
        "<div hidden>{first}<p>{shy}{last}</div><script>reveal()</script>",
        '{first}<p class="hidden md:block">{shy}{last}',
        '<main>{first}<div class="has-caption"><p>{shy}</p>{last}</div></main>',
        "<main>{first}<button><p>{shy}</p>{last}</main>",
        "<form>{first}<p>{shy}</p>{last}</form>",
    ],
    ids=range(16),
)
def test_running_prose_stays_whatever_holds_it(body):
    text = text_of_page(body.format(first=FIRST, shy=SHY, last=LAST))
    assert text.split("\n\n") == [LOVELACE[0], SHY, LOVELACE[1]]


@pytest.mark.parametrize(
    "extra",
    [
        "<p hidden>She was lazy.</p>",
        '<p style="visibility: hidden">She was lazy.</p>',
        '<p class="draft">She was lazy.</p>',
        "<p><s>She was lazy.</s></p>",
        '<div class="comments"><p>I think that Lovelace was lazy.</p></div>',
        '<div class="share">Share this page with a friend today.</div>',
        '<div class="author">Our writer lives in Leeds. She is lazy.</div>',
        '<div class="photo"><img src="a.png"><p>Lovelace, looking lazy.</p></div>',
        f"<ul>{''.join(map(TEASER.format, range(3)))}</ul>",
        '<p><a name="note">1.</a> Her mother thought her lazy.</p>',
        '<div class="caption">Lovelace, looking lazy.</div>',
        "<button>Was Lovelace lazy? Find out now.</button>",
        "<div><h2>How to cite this page</h2><p>“Lovelace.” Lazy Lives, 2007.</p></div>",
        "<p>If Lovelace amuses you, feel free to link to her from your website.</p>",
        "<p>By Lazy Susan</p>",
        "<p>Lovelace at home. © Lazy Pictures</p>",
    ],
    ids=range(16),
)
def test_what_is_hidden_or_no_part_of_the_article_goes(extra):
    first = FIRST.replace("</p>", '<a href="#note">[1]</a></p>')
    style = "<style>.draft { display: none } @media print { p { display: none } }</style>"
    assert text_of_page(f"<main>{first}{extra}{LAST}</main>", style) == "\n\n".join(LOVELACE)


@pytest.mark.parametrize(
    "sentence",
    [
        "She was shy, and we know that she edited a newsletter.",
        "“Your website is a bore,” she told him, for she was frank.",
        "By Charles Babbage she was thought shy.",
    ],
)
def test_prose_that_is_worded_like_a_sites_notice_stays(sentence):
    assert sentence in text_of_page(f"<main>{FIRST}<p>{sentence}</p>{LAST}</main>")


def test_a_digest_of_other_pages_beside_the_article_goes():
    digest = "".join(f'<p><a href="/{n}">Mary Somerville</a> She was bold, too.' for n in range(3))
    body = f"<div>{FIRST}{LAST}</div><div>{digest}</div>"
    assert text_of_page(body) == "\n\n".join(LOVELACE)


@pytest.mark.parametrize("heading", ["Sources", "Notes and queries", "References and allusions"])
def test_prose_stays_under_a_heading_that_could_be_an_appendix(heading):
    body = f"<h2>{heading}</h2><p>{SHY}</p><h2>Notes and references</h2><p>Stein, 1985, p. 3.</p>"
    assert page_from_html(article("Ada", [], more=body), "a.html", None).text == SHY


@pytest.mark.parametrize(
    ("head", "encoding", "stray"),
    [('<meta charset="utf-8">', "utf-8", b"\xa3"), ('<meta charset="latin1">', "cp1252", b"")],
)
def test_a_page_is_decoded_as_a_browser_does(head, encoding, stray):
    html = web_page("Ada", [*LOVELACE, "She wasn’t naïve."], head=head).encode(encoding)
    page = page_from_html(html + b"<footer>" + stray, "a.html", None)
    assert page.text.endswith("She wasn’t naïve.")


def test_extraction_holds_its_quality_floor(shared):
    from benchmarks.page_accuracy import extraction_f1, our_text

    assert extraction_f1(our_text) >= 0.95


def test_a_page_of_too_many_tags_is_not_read():
    assert "too many tags" in page_from_html("<p>x" * 200_001, "page.html", None).reason


PIECES = [
    *("<p>", "</p>", "<h2>", "</h2>", "<ul><li>", "<dl><dd>", "<title>", "<h1>", "<table><td>"),
    *(
        '<div id="mw-content-text">',
        '<a href="http://[">2</a>',
        '<link rel="canonical" href="//[">',
    ),
    *('<script type="application/ld+json">', '{"@graph": [1], "about": 2}', "</script>"),
    *('"wgCategories":', '"wgPageName":', "[1]", "Ada may refer to:", "\0", ", ", LOVELACE[0]),
]


@given(st.binary() | st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join))
def test_any_page_gives_tidy_paragraphs_and_a_reason(html):
    page = page_from_html(html, "https://example.org/a", None)
    assert page.reason
    assert all(part == " ".join(part.split()) for part in page.text.split("\n\n"))
    assert all(0 <= at < len(page.text) for at, _ in page.sections)
