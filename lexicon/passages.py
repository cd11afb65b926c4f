"""A text as a language model sees it: numbered sentences of prose, with no name or gender."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from lexicon.markers import default_lexicon
from lexicon.masking import OTHER, RELATIVE, SUBJECT, MaskedText, vocabulary
from lexicon.mentions import Subject
from lexicon.names import TITLED_NAME, name_parts
from lexicon.wordlists import word_list, word_pairs

#: With the prompt and an answer, a passage of this size fits a context of 4,096 tokens.
MOST_SENTENCES, MOST_CHARACTERS = 30, 3600
_CONTEXT_CHARACTERS = 400

_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_WORDS = re.compile(
    rf"""(?P<address>https?://\S+|www\.\S+)
      | (?P<month>(?:{_MONTH})(?=,?\ \d))
      | (?P<subject>\ue000+)
      | (?P<name>(?-x:(?!I\b){TITLED_NAME}))
      | (?P<year>\b(?:1\d|20)\d\d\b)
      | (?P<word>[^\W\d_]+)""",
    re.VERBOSE,
)
# A name's native spelling and its pronunciation have no capitals to show them.
_NOT_LATIN = re.compile(r"[\u0250-\u02b8\u02c8-\u02d1\u0370-\u1dff\u2c00-\ud7ff]")
_CITATION = re.compile(r"\[\d{1,3}\]")
# Otherwise a text could hold placeholders, or the tokens with which a chat template ends a message.
_BRACKETS = str.maketrans("[]<>", "()‹›")
_FOLLOWING = re.compile(r"""\s+["'“‘]?(\w[\w-]*)""")
#: "Her" before one of these is an object, and before any other word a possessive.
_AFTER_OBJECT = frozenset(
    """a about after again against among an and any as at away because before by down for from he
    her his how if in into is it no not of off on or out over she since so than that the there these
    this those through to too until up upon was were what when where whether while who why with
    without""".split()  # noqa: SIM905
)
#: The networks learned without these, which are rare, but a language model would notice them.
_ALSO_NEUTRAL = {"née": "born", "né": "born", "bride": "newlywed", "bridegroom": "newlywed"}
_ALSO_NEUTRAL |= {"governess": "tutor", "lord": "person", "maiden": "first"}
#: For a pronoun that can be the subject's, and for one that cannot.
_PRONOUNS = {
    "subject": ("they", "someone else"),
    "object": ("them", "someone else"),
    "possessive": ("their", "someone else's"),
    "reflexive": ("themself", "someone else's self"),
}


class MaskedPassage(NamedTuple):
    #: All that is sent.
    text: str
    #: Where each numbered sentence stands in the whole text. The first has the number 1.
    spans: tuple[tuple[int, int], ...]


def masked_passages(
    text: str, subject: Subject, within: Sequence[tuple[int, int]] | None = None
) -> list[MaskedPassage]:
    """The sentences of a text, in runs that each open with the end of the run before.

    With `within`, only those that begin in these stretches. The runs are cut in the same places
    even so, which leaves most passages as they would be otherwise.

    >>> text = "In 1877 Curie's father taught her. He was strict with Bronya."
    >>> print(masked_passages(text, Subject("Marie Curie"))[0].text)
    1. In [year] [Subject]'s parent taught [them].
    2. [Someone else] was strict with [Name1].
    """
    prose = _Prose(text, subject)
    spans = prose.masked.spans
    wanted = {
        index
        for start, end in ([(0, len(text))] if within is None else within)
        for index in range(bisect_left(spans, (start, 0)), bisect_left(spans, (end, 0)))
    }
    runs = ([index for index in run if index in wanted] for run in _runs(spans))
    return [
        prose.passage([index for index in _before(spans, run[0]) if index in wanted], run)
        for run in runs
        if run
    ]


def _before(spans: list[tuple[int, int]], first: int) -> list[int]:
    """The sentence before, and up to two more if they are short."""
    return [
        index
        for index in range(max(0, first - 3), first)
        if index == first - 1 or spans[first][0] - spans[index][0] <= _CONTEXT_CHARACTERS
    ]


def _runs(spans: list[tuple[int, int]]) -> Iterator[range]:
    first = 0
    for index, (_, end) in enumerate(spans):
        full = index - first == MOST_SENTENCES or end - spans[first][0] > MOST_CHARACTERS
        if full and index > first:
            yield range(first, index)
            first = index
    if spans:
        yield range(first, len(spans))


class _Prose:
    def __init__(self, text: str, subject: Subject) -> None:
        self.masked = MaskedText(text, subject)
        # Capitals show neither where "Diana, Princess of Wales" ends, nor "bell hooks" at all.
        names = [name for name in (subject.name, *subject.aliases) if not name.istitle()]
        whole = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
        # Each of these changes keeps every position.
        text = _CITATION.sub(lambda found: "\0" * len(found[0]), text).translate(_BRACKETS)
        if whole:
            text = re.sub(rf"(?<!\w)(?:{whole})(?!\w)", lambda one: "\ue000" * len(one[0]), text)
        self._text = text
        #: The number of each other name in the passage at hand, by its last word.
        self._others: dict[str, int] = {}

    def passage(self, context: list[int], run: list[int]) -> MaskedPassage:
        self._others = {}
        lines = [f"Before: {' '.join(map(self._sentence, context))}"] if context else []
        for number, index in enumerate(run, 1):
            if lines and self.masked.opens_paragraph(index):
                lines.append("")
            lines.append(f"{number}. {self._sentence(index)}")
        return MaskedPassage("\n".join(lines), tuple(self.masked.spans[index] for index in run))

    def _sentence(self, index: int) -> str:
        start, end = self.masked.spans[index]
        text = _WORDS.sub(partial(self._mask, start), self._text[start:end])
        return " ".join(text.replace("\0", "").split())

    def _mask(self, start: int, match: re.Match[str]) -> str:
        if match.lastgroup == "subject":
            return "[Subject]"
        if match.lastgroup in ("address", "year", "month"):
            return f"[{match.lastgroup}]"
        if match.lastgroup == "word":
            return self._word(match[0], match.string[match.end() :])
        return self._capitalised(start, match)

    def _capitalised(self, start: int, match: re.Match[str]) -> str:
        """Words such as "Although", and then perhaps a name."""
        words = match[0].split()
        masks = self.masked.words(start + match.start(), start + match.end())
        common: list[str] = []
        for place, mask in enumerate(masks[: len(words)]):
            rest = " ".join(words[place:])
            if mask in (SUBJECT, RELATIVE):
                return " ".join([*common, f"[{mask[1:-1].title()}]"])
            if mask == OTHER and not (match.start() == 0 and _is_trait_word(rest)):
                return " ".join([*common, self._other(rest)])
            after = " ".join(["", *words[place + 1 :]]) + match.string[match.end() :]
            common.append(self._word(words[place], after))
        return " ".join(common)

    def _word(self, word: str, after: str) -> str:
        lower = word.lower()
        if _NOT_LATIN.search(word):
            return "[foreign]"
        if lower in word_list("male_pronouns") or lower in word_list("female_pronouns"):
            pronoun = _PRONOUNS[_case(lower, after)][not self.masked.identity.takes(lower)]
            return f"[{pronoun.capitalize() if word[0].isupper() else pronoun}]"
        neutral = "-".join(map(_neutral, lower.split("-")))
        if neutral == lower:
            return word
        return neutral.capitalize() if word[0].isupper() else neutral

    def _other(self, name: str) -> str:
        last = (name_parts(name) or (name,))[-1]
        return f"[Name{self._others.setdefault(last, len(self._others) + 1)}]"


def _neutral(word: str) -> str:
    listed = word_pairs("neutral").get(word) or _ALSO_NEUTRAL.get(word)
    return listed or word.replace("woman", "man").replace("women", "men")


def _is_trait_word(word: str) -> bool:
    """Whether a rare word that opens a sentence is no name: "Ebullient and vain, he…"."""
    # Of the common words, the vocabulary already knows which are names too, as "Frank" is.
    return bool(default_lexicon().lookup(word)) and word.lower() not in vocabulary().words


def _case(pronoun: str, after: str) -> str:
    """The rule for "her" serves "him" and "his" too, or its errors would give a gender away."""
    if pronoun in ("he", "she"):
        return "subject"
    if pronoun.endswith("self"):
        return "reflexive"
    following = _FOLLOWING.match(after)
    return "object" if not following or following[1].lower() in _AFTER_OBJECT else "possessive"
