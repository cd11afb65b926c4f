"""Word clouds drawn as vector text, in which a word's size is exactly what was asked for."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

_FONT = "DejaVu Sans"
#: The space beside and above a word, as shares of its size.
_GAPS = np.array([0.3, 0.14])
_LONGEST = 32


class Word(NamedTuple):
    text: str
    #: In points.
    size: float
    colour: str | tuple[float, ...]


class Area(NamedTuple):
    """An ellipse, in the axes' units, which are points."""

    x: float
    y: float
    width: float
    height: float


def draw_cloud(axes: Axes, words: Sequence[Word], area: Area) -> float:
    """Draw the words from the centre outwards, and return the factor by which all had to shrink."""
    lettered = [lettering(word.text) for word in words]
    extents = np.array([_extent(*one) for one in lettered]) * [[word.size] for word in words]
    boxes, scale = _boxes(words), 1.0
    while len(centres := list(_place(boxes * scale, area))) < len(words):
        scale *= 0.95
    for word, (text, fonts), (x, y), (width, height, descent) in zip(
        words, lettered, centres, extents * scale, strict=True
    ):
        left, baseline = area.x + x - width / 2, area.y + y - height / 2 + descent
        axes.text(left, baseline, text, size=word.size * scale, color=word.colour, family=fonts)
    return scale


def cloud_height(words: Sequence[Word], width: float) -> float:
    """The height of an ellipse of this width that the words about fill."""
    boxes = _boxes(words)
    return float(max(boxes.prod(axis=1).sum() / (0.6 * width), 2.2 * boxes[:, 1].max()))


@cache
def lettering(text: str) -> tuple[str, tuple[str, ...]]:
    """Text as figures show it, and its fonts. A sign that no installed font has gets its name."""
    text = text.replace(" ", "_")
    text = text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
    fonts = [_font_with(character) for character in text]
    shown = (
        character if font else f"[{unicodedata.name(character, '?').lower()}]"
        for character, font in zip(text, fonts, strict=True)
    )
    return "".join(shown), tuple(dict.fromkeys([_FONT, *filter(None, fonts)]))


@cache
def _font_with(character: str) -> str | None:
    fonts = sorted(
        font_manager.fontManager.ttflist, key=lambda font: (font.name != _FONT, font.name)
    )
    for font in fonts:
        # The Last Resort font has a placeholder for everything, and colour fonts have no outlines.
        if (font.weight, font.style) != (400, "normal") or re.search(
            "Last Resort|Color", font.name
        ):
            continue
        with suppress(OSError, RuntimeError):
            if font_manager.get_font(font.fname).get_char_index(ord(character)):
                return font.name
    return None


def _boxes(words: Sequence[Word]) -> np.ndarray:
    # Set in pixels, a long word comes out a little wider than its outline.
    inks = np.array([_extent(*lettering(word.text))[:2] for word in words]) * [1.03, 1]
    boxes: np.ndarray = (inks + _GAPS) * [[word.size] for word in words]
    return boxes


@cache
def _extent(text: str, fonts: tuple[str, ...]) -> list[float]:
    """Width, height and descent, at a size of one point."""
    font = FontProperties(family=list(fonts), size=100)
    return [side / 100 for side in text_to_path.get_text_width_height_descent(text, font, False)]


def _place(boxes: np.ndarray, area: Area) -> Iterator[tuple[float, float]]:
    """The free centre nearest to the middle for each box, until one does not fit."""
    radii = np.array([area.width, area.height]) / 2
    # A sunflower's seeds cover a disc evenly, in order of their distance from its centre.
    seeds = np.arange(count := int(area.width * area.height / 5))
    turns = seeds * np.pi * (3 - 5**0.5)
    xs, ys = np.sqrt(seeds / count) * [np.cos(turns), np.sin(turns)] * radii[:, None]
    taken: list[tuple[float, float, float, float]] = []
    for across, up in (boxes / 2).tolist():
        x, y = xs, ys
        for other_x, other_y, other_across, other_up in taken:
            free = (abs(x - other_x) >= across + other_across) | (abs(y - other_y) >= up + other_up)
            x, y = x[free], y[free]
        inside = np.flatnonzero((abs(x) + across <= radii[0]) & (abs(y) + up <= radii[1]))
        if not len(inside):
            return
        centre = float(x[inside[0]]), float(y[inside[0]])
        taken.append((*centre, across, up))
        uncovered = (abs(xs - centre[0]) >= across) | (abs(ys - centre[1]) >= up)
        xs, ys = xs[uncovered], ys[uncovered]
        yield centre
