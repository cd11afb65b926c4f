"""What every report gets from the shared frame: a dark theme, a narrow layout and print."""

import io
import re

import pytest
from pypdf import PdfReader

from profiler.render.figures import drawing, embed
from profiler.render.page import _environment
from profiler.render.tables import Table

REPORT = """{% extends "base.html" %}{% from "macros.html" import grid %}{% block content %}
<p class="muted">Muted</p><p class="high">High</p><p class="low">Low</p><p><mark>Marked</mark></p>
{{ plot }}{{ grid(table) }}
<input data-filters="names"><table id="names">
{% for name in names %}<tr><td>{{ name }}</td></tr>{% endfor %}</table>
<details><summary>1 more</summary>Folded away</details>
{% endblock %}"""
NAMES = ["Simón Bolívar", "Lech Wałęsa", "Søren Kierkegaard", "Georgia O’Keeffe", "Carl Gauß"]


@pytest.fixture
def report(tmp_path):
    with drawing(4, 2) as figure:
        figure.subplots().plot([0, 1])
        plot = embed(figure, "A line")
    row = ["Conscientiousness", *["+0.12 [-0.34, +0.56]"] * 6]
    table = Table(["Trait", *"ABCDEF"], [row], "Effects")
    html = _environment().from_string(REPORT).render(plot=plot, table=table, names=NAMES)
    (tmp_path / "report.html").write_text(html, encoding="utf-8")
    return tmp_path / "report.html"


def luminance(page, selector, feature):
    """As WCAG 2 defines it."""
    colour = page.locator(selector).evaluate(f"one => getComputedStyle(one).{feature}")
    shares = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in shares]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_and_figures_are_legible_in_either_theme(report, open_page, theme):
    page = open_page(report)
    page.emulate_media(color_scheme=theme)
    assert (luminance(page, "body", "backgroundColor") < 0.1) == (theme == "dark")
    pairs = [(text, "body") for text in ("body", ".muted", ".high", ".low")] + [("mark", "mark")]
    for text, ground in pairs:
        pair = luminance(page, text, "color"), luminance(page, ground, "backgroundColor")
        assert (max(pair) + 0.05) / (min(pair) + 0.05) >= 4.5, text
    if theme == "dark":
        assert luminance(page, "img", "backgroundColor") > 0.9


def test_print_is_dark_on_white_and_unfolded(report, open_page):
    page = open_page(report)
    page.emulate_media(color_scheme="dark", media="print")
    assert luminance(page, "body", "color") < 0.1
    text = "".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
    assert "Folded away" in text
    assert "1 more" not in text
    assert page.locator("details[open]").count() == 0


def test_a_phone_shows_every_cell_of_a_wide_table(report, open_page):
    page = open_page(report, 360)
    boxes = [cell.bounding_box() for cell in page.locator(".grid td").all()]
    assert len(boxes) == 6
    assert max(box["x"] + box["width"] for box in boxes) <= 360


def test_a_search_ignores_case_accents_and_the_order_of_words(report, open_page):
    page = open_page(report)
    typed = ["bolivar simon", "WALESA", "Soren", "o'keeffe", "Gauss"]
    for words, name in zip(typed, NAMES, strict=True):
        page.locator("input").fill(words)
        assert page.locator("#names tr:visible").all_inner_texts() == [name]
