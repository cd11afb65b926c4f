"""Undo what fitting text to a width did to it: words and sentences broken over lines."""

import re
from functools import cache, cached_property
from importlib.resources import files

_DASHES = ("–", "—")
_BREAKS = ("-", "\xad", "\u2010", *_DASHES)
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-\xad]\s+([^\W\d_]+)")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_SUFFIX = re.compile(r"(?:ish|ness|less|ing|ies|ied|ly|ty)(?:ly|ness|es)?")
_SENTENCE_END = re.compile(r"""[.!?…:][)\]"'”’]*$""")
_LONGEST_WORD = 60


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-8:]))


class Hyphens:
    """Tells ``self-/disciplined`` from ``disci-/plined``, by how the text spells it elsewhere."""

    def __init__(self, text: str) -> None:
        self._text = text.lower()

    def mend(self, line: str, following: str) -> tuple[str, str]:
        """The two lines, with the end of a word that they share moved up to the first."""
        if not (line.endswith(_BREAKS) and line[-2:-1].isalnum() and following[:1].isalnum()):
            return line, following
        tail, _, rest = following.partition(" ")
        if line[-1] in _DASHES:
            return line + tail, rest
        if tail in ("and", "or", "to") and line[-1] != "\xad":  # "pre- and post-war"
            return line, following
        before = _WORD.findall(line[-_LONGEST_WORD:]) if line[-2].isalpha() else []
        after = _WORD.match(tail[:_LONGEST_WORD])
        kept = not before or not after or self._is_compound(before[-1], after[0])
        return line[:-1] + ("-" if kept else "") + tail, rest

    def _is_compound(self, before: str, after: str) -> bool:
        if after[0].isupper() and not before.isupper():
            return before not in ("Mc", "Mac")
        before, after = before.lower(), after.lower()
        if before + after in self._words:
            return False
        if f"{before}-{after}" in self._words:
            return True
        head, tail = before.rpartition("-")[2], after.partition("-")[0]
        known = [part in self._words for part in (head, tail)]
        return not _SUFFIX.fullmatch(tail) and (
            f"{head}-" in _parts()
            or f"-{tail}" in _parts()
            or ("-" in before + after and all(known))
            or (any(known) and self._breaks_only_compounds)
        )

    @cached_property
    def _breaks_only_compounds(self) -> bool:
        """Word processors and browsers break no word, where typesetters break one in ten lines."""
        broken = _BROKEN.findall(self._text)
        whole = sum(before + after in self._words for before, after in broken)
        return len(broken) < self._text.count("\n") / 50 and whole < len(broken) / 5

    @cached_property
    def _words(self) -> frozenset[str]:
        whole = _BROKEN.sub(" ", self._text)
        words = set(_WORD.findall(whole))
        return frozenset(words.union(*(word.split("-") for word in words if "-" in word)))


@cache
def _parts() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("compounds.txt").read_text("utf-8").splitlines())
