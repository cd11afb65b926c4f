"""The look that all figures share, and their way into a page or a file."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from cycler import cycler
from markupsafe import Markup
from matplotlib.figure import Figure

from profiler.render.output import replacing

INK, MUTED, RULE = "#1f2933", "#616e7c", "#d9dee3"
HIGH, LOW = "#b4490f", "#1d5fa3"
#: Okabe and Ito's colours, which stay apart for colour-blind readers.
SERIES = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#616e7c", "#000000"]

_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.color": INK,
    # Labels come from users' text, where a dollar sign is not mathematics.
    "text.parse_math": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=SERIES),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "grid.color": RULE,
    "legend.frameon": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "svg.hashsalt": "adjectival",
}
# So that the same results give the same bytes.
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}


@contextmanager
def drawing(width: float, height: float) -> Iterator[Figure]:
    """A figure of this size in inches. Draw it, and embed or save it, inside the block."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield Figure(figsize=(width, height), layout="constrained")


def embed(figure: Figure, description: str) -> Markup:
    """The figure as an image element that carries its own data."""
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata=_UNDATED["svg"])
    return image(svg.getvalue(), description)


def image(svg: bytes, description: str) -> Markup:
    element = Markup('<img class="plot" alt="{}" src="data:image/svg+xml;base64,{}">')
    return element.format(description, base64.b64encode(svg).decode())


def save(figure: Figure, path: Path) -> None:
    """Write the figure for print, in the format that the file's name states."""
    form = path.suffix.lstrip(".")
    with replacing(path) as draft:
        figure.savefig(draft, format=form, dpi=300, metadata=_UNDATED.get(form))
