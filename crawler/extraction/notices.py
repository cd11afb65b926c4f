"""Tell by its wording what a site says for itself: pointers, bylines, credits and small print."""

import re

_POINTER = re.compile(
    r"(?:(?:see|read) (?:more|also|next)|related|also|watch)(?: \w+)?:.{0,250}"
    r"|(?:sign up|subscribe|click here|follow (?:us|me)|like this (?:story|article))\b.{0,200}"
    r"|advertisement|(?:article|story) continues .{0,40}|(?:copyright )?(?:©|\(c\)) ?.{0,150}",
    re.IGNORECASE,
)
_ELSEWHERE = re.compile(
    r"(?:more from|(?:how )?to cite|cite this|you (?:may|might) (?:also )?(?:like|enjoy))"
    r"\b[^.]{0,60}\W*|(?:related|similar|more) (?:articles|stories|posts|links|content)\W*",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"\W*(?:By|Written by|Posted by):? [A-Z][\w.]* [A-Z][^.!?]{0,70}(?<![:,;])")
_CREDIT = re.compile(r"\([^()]*\b(?:Photo|Photograph|Images?|Getty)\b[^()]*\)$|©[^.]{0,60}$")
# A life may well speak of a website, but not to the reader.
_SITE = re.compile(
    r"\b(?:click here|newsletters?|privacy policy|terms of (?:use|service)|inbox|javascript"
    r"|your (?:web ?site|blog|page|browser|e-?mail)|(?:earn|receive) (?:an? )?(?:\w+ )?commission"
    r"|(?:this|our) (?:web ?)?(?:site|page) (?:uses|contains))\b"
)
_TO_THE_READER = re.compile(r"\b(?:your?|we may|agree to|click here|sign up)\b")
_QUOTATION_MARK = re.compile('["“”]')
_LONGEST_NOTICE = 400


def is_notice(text: str) -> bool:
    if len(text) > _LONGEST_NOTICE:
        return False
    if _POINTER.fullmatch(text) or _BYLINE.fullmatch(text):
        return True
    if (text.endswith(")") or "©" in text) and _CREDIT.search(text):
        return True
    lower = text.lower()
    return bool(
        _TO_THE_READER.search(lower) and _SITE.search(lower) and not _QUOTATION_MARK.search(text)
    )


def leads_elsewhere(label: str) -> bool:
    """Whether a box's first line says that the rest is no part of the article."""
    return bool(_ELSEWHERE.fullmatch(label))
