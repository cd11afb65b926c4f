"""Tell which elements of a page a browser does not show, or shows struck out."""

import re
from collections.abc import Iterable

from lxml.html import HtmlElement

_STRUCK = frozenset({"del", "s", "strike"})
_UNSEEN = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|line-through|mso-hide\s*:\s*all"
    r"|(?:left|text-indent)\s*:\s*-\d{4}",
    re.IGNORECASE,
)
_DECLARATION = re.compile(r"display\s*:\s*\w+|visibility\s*:\s*\w+|line-through")
_SIMPLE_SELECTOR = re.compile(r"\s*\w*([.#][\w-]+)\s*")
_NAME = re.compile(r"[.#][\w-]+")
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.DOTALL)
# What the common frameworks hide, in style sheets that a saved page lacks.
_HIDING_CLASSES = """hidden d-none is-hidden sr-only visually-hidden visuallyhidden
screen-reader-text"""
# The same frameworks show it again on a wide screen: "hidden md:block".
_RESPONSIVE = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_LONGEST_RULE = 2000


class Styles:
    """The names that a page's style sheets hide, and that no other rule of theirs shows again."""

    def __init__(self, sheets: Iterable[str] = ()) -> None:
        hidden, shown = {f".{name}" for name in _HIDING_CLASSES.split()}, set()
        for sheet in sheets:
            css = _COMMENT.sub("", sheet)
            depth = counted = 0
            for found in _DECLARATION.finditer(css):
                at = found.start()
                depth += css.count("{", counted, at) - css.count("}", counted, at)
                counted = at
                rule = css[max(0, at - _LONGEST_RULE) : at].rpartition("{")[0]
                selectors = rule[max(map(rule.rfind, "{};")) + 1 :]
                if not _UNSEEN.match(found[0]):
                    shown.update(_NAME.findall(selectors))
                elif depth == 1:  # A deeper rule holds only in print, or on some screens.
                    simple = map(_SIMPLE_SELECTOR.fullmatch, selectors.split(","))
                    hidden.update(selector[1] for selector in simple if selector)
        self._classes = {name[1:] for name in hidden - shown if name[0] == "."}
        self._ids = {name[1:] for name in hidden - shown if name[0] == "#"}

    def hide(self, element: HtmlElement) -> bool:
        if element.tag in _STRUCK:
            return True
        for name, value in element.items():
            if name == "class":
                if not self._classes.isdisjoint(value.split()) and not _RESPONSIVE.search(value):
                    return True
            elif (
                (name == "style" and _UNSEEN.search(value))
                or (name == "hidden" and value != "until-found")
                or (name == "id" and value in self._ids)
            ):
                return True
        return False


def styles_of(tree: HtmlElement, linked: Iterable[str] = ()) -> Styles:
    """`linked` has the text of any style sheets in other files."""
    own = (sheet.text or "" for sheet in tree.iter("style") if sheet.get("media") != "print")
    return Styles([*linked, *own])
