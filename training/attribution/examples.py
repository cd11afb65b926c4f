"""Labelled positions and plain sentences, as the windows that the networks read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexicon.attribution import Window, window
from lexicon.markers import default_lexicon
from lexicon.masking import MaskedText
from lexicon.matching import Matcher, candidates
from lexicon.mentions import ABOUT, Subject
from training.attribution.labels import Label, biographies
from training.plain import SUBJECT, plain_sentences


class Example(NamedTuple):
    window: Window
    #: An index into ABOUT, or None for a candidate that has no label.
    about: int | None
    name: str = ""
    offset: int = 0
    #: What to train towards, where that is not simply the label.
    chances: tuple[float, ...] = ()


def real_examples(names: Iterable[str], labels: Iterable[Label]) -> Iterator[Example]:
    """Every candidate in these people's biographies."""
    known: dict[str, dict[int, int]] = defaultdict(dict)
    for label in labels:
        known[label.name][label.offset] = ABOUT.index(label.about)
    matcher = Matcher(default_lexicon())
    for name in names:
        page = MaskedText(biographies()[name], Subject(name))
        for match in candidates(matcher, page.text, page.identity.words):
            yield Example(window(page, match), known[name].get(match.start), name, match.start)


def plain_examples(count: int, seed: int = 0) -> Iterator[Example]:
    matcher = Matcher(default_lexicon())
    for text, offset, about in plain_sentences(count, seed):
        page = MaskedText(text, SUBJECT)
        for match in matcher.find(text):
            if match.start == offset:
                yield Example(window(page, match), ABOUT.index(about))
