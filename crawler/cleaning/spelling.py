"""Put together the words that the printer broke, by how the text spells them elsewhere."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

_DASHES = ("–", "—")
_BREAKS = ("-", "\xad", *_DASHES)
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)[-\xad]\s+([^\W\d_]+)")
_BREAK_AND_ENDING = re.compile(r"[-\xad]\s+(?=[^\W\d_])")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_SUFFIX = re.compile(r"(?:ish|ness|less|ing|ies|ied|ly|ty)(?:ly|ness|es)?")
_PREFIX = re.compile(r"un|i[lmnr]|dis|mis")
_GAP = re.compile(r"(?:-|\xad)(?<=[a-z].) (?=[a-z])")
# After a hyphen and a space, these show a dash or a hyphen that hangs: "pre- and post-war".
_NEVER_AN_ENDING = re.compile(
    r"and|or|nor|to|but|the|an?|s?he|his|they|not|never|was|that|which|who|of|for|with|rather"
)
_INITIAL = re.compile(r"[“\"‘']?[A-Z]")
_WORD_START = re.compile(
    r"(?:[bcfgps]l|[bcdfgptw]r|[cpstw]h|[st]hr|s[cpt]r|s[ckmnptw]|s?q|sch|kn|[dt]w|[a-z])?[aeiouy]"
)
_LONGEST_WORD = 60


class Spelling:
    """Tells ``self-/disciplined`` from ``disci-/plined``, given all the lines of a text."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def mend(self, line: str, following: str) -> tuple[str, str]:
        """The two lines, with the end of a word that they share moved up to the first."""
        if not (line.endswith(_BREAKS) and line[-2:-1].isalnum() and following[:1].isalnum()):
            return line, following
        tail, _, rest = following.partition(" ")
        if line[-1] in _DASHES:
            return line + tail, rest
        before = _WORD.findall(line[-_LONGEST_WORD:]) if line[-2].isalpha() else []
        after = _WORD.match(tail[:_LONGEST_WORD])
        if not before or not after:
            return f"{line[:-1]}-{tail}", rest
        is_whole = (before[-1] + tail).lower() in self._words
        if tail in ("and", "or", "to") and line[-1] != "\xad" and not is_whole:
            return line, following
        return line[:-1] + self._joint(before[-1], after[0]) + tail, rest

    def mend_inside(self, line: str) -> str:
        """Lines that were run together leave a space after each hyphen: ``im- patient``."""
        if not ("-" in line and "- " in line) and "\xad" not in line:
            return line
        pieces, start = [], 0
        for gap in _GAP.finditer(line):
            before = _WORD.findall(line, max(0, gap.start() - _LONGEST_WORD), gap.start())[-1]
            after = _WORD.findall(line, gap.end(), gap.end() + _LONGEST_WORD)[0]
            if gap[0] != "- " or not self._is_dash(before.lower(), after):
                pieces += [line[start : gap.start()], self._joint(before, after)]
                start = gap.end()
        return "".join([*pieces, line[start:]])

    def is_drop_capital(self, initial: str, following: str) -> bool:
        """Whether a lone capital is the first letter of the word that follows it."""
        rest = _WORD.match(following[:_LONGEST_WORD])
        if not (_INITIAL.fullmatch(initial) and rest and (rest[0].islower() or rest[0].isupper())):
            return False
        letter, ending = initial[-1].lower(), rest[0].lower()
        if letter in "aio" and _WORD_START.match(ending):
            return False
        is_likely = letter not in "vx" and rest[0].islower() and ending not in ("a", "and")
        return is_likely or letter + ending in self._words

    def _is_dash(self, before: str, after: str) -> bool:
        if _NEVER_AN_ENDING.fullmatch(after):
            return before + after not in self._words
        if before + after in self._words or _PREFIX.fullmatch(before):
            return False
        if f"{before}-" in _parts() or f"-{after}" in _parts():
            return False
        known = [part in self._words for part in (before, after)]
        return all(known) or (any(known) and not self._has_many_gaps)

    def _joint(self, before: str, after: str) -> str:
        return "-" if self._is_compound(before, after) else ""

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
        if _PREFIX.fullmatch(before):
            return False
        return not _SUFFIX.fullmatch(tail) and (
            f"{head}-" in _parts()
            or f"-{tail}" in _parts()
            or ("-" in before + after and all(known))
            or (any(known) and self._breaks_only_compounds)
        )

    @cached_property
    def _text(self) -> str:
        return "\n".join(self._lines).lower()

    @cached_property
    def _has_many_gaps(self) -> bool:
        return len(_GAP.findall(self._text)) > len(self._text) / 3000

    @cached_property
    def _breaks_only_compounds(self) -> bool:
        """Word processors and browsers break no word, where typesetters break one in ten lines."""
        broken = _BROKEN.findall(self._text)
        whole = sum(before + after in self._words for before, after in broken)
        return len(broken) < len(self._lines) / 50 and whole < len(broken) / 5

    @cached_property
    def _words(self) -> frozenset[str]:
        """The words that stand whole somewhere."""
        tokens = set(_BREAK_AND_ENDING.sub("\xad", self._text).split())
        words = set(_WORD.findall(" ".join(token for token in tokens if "\xad" not in token)))
        return frozenset(words.union(*(word.split("-") for word in words if "-" in word)))


@cache
def _parts() -> frozenset[str]:
    listed = Path(__file__).parents[1] / "data" / "compounds.txt"
    return frozenset(listed.read_text(encoding="utf-8").splitlines())
