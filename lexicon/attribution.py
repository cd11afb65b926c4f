"""Say whom each marker in a text describes.

A cheap screen reads a window around every candidate, and an encoder reads the few that it passes.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexicon.markers import Lexicon, default_lexicon
from lexicon.masking import GAP, NUMBER, OTHER, RELATIVE, SUBJECT, MaskedText, shortened, vocabulary
from lexicon.matching import Match, Matcher, candidates, degree
from lexicon.mentions import ABOUT, Mention, Subject
from lexicon.networks import load_network
from lexicon.wordlists import DATA

ENCODER, SCREEN = DATA / "attribution-encoder.onnx", DATA / "attribution-screen.onnx"
#: The chance of being `subject` or `denied` from which the screen passes a candidate on, and from
#: which a mention counts as one of the two. Both were chosen on the development people.
SCREEN_THRESHOLD, THRESHOLD = 0.04, 0.6

PARTS_OF_SPEECH = ("adjective", "noun", "adverb")
_ENDINGS = ("ly", "ing", "ed", "s", "")
#: Stand-ins for what is masked, cut or unknown. They open the vocabulary.
PLACEHOLDERS = (
    *("<pad>", "<start>", "<end>", GAP, SUBJECT, RELATIVE, OTHER, NUMBER),
    *(f"<{part}>" for part in PARTS_OF_SPEECH),
    *(f"<-{ending}>" for ending in _ENDINGS),
)
PAD, START, END = range(3)

# A long sentence keeps its opening, where its grammatical subject is, and the words that
# lead up to the marker.
_OPENING, _BEFORE, _AFTER = 12, 28, 12
#: How many tokens the screen reads on each side, the marker included.
SCREEN_BEFORE, SCREEN_AFTER = 22, 8
#: Candidates read at once, which bounds memory for a very long text.
_BATCH = 512
#: The wrong pole is the worst mistake, so the plainest negations are not left to the networks.
_NEGATED = re.compile(r"(?:\bnever|(?<!if )\bnot|n['’]t)\s$", re.IGNORECASE)


class Window(NamedTuple):
    tokens: list[int]
    #: The marker's index among the tokens.
    focus: int
    #: An index into PARTS_OF_SPEECH.
    part_of_speech: int


def find_mentions(
    pages: Sequence[tuple[str, Subject]], lexicon: Lexicon | None = None
) -> list[list[Mention]]:
    """For each text and its subject, every mention that is not `unrelated`, in text order.

    >>> [mentions] = find_mentions([("Newton was never cheerful.", Subject("Isaac Newton"))])
    >>> [(mention.marker, mention.about) for mention in mentions]
    [('cheerful', 'denied')]
    """
    matcher = _default_matcher() if lexicon is None else Matcher(lexicon)
    return [list(_mentions(MaskedText(text, subject), matcher)) for text, subject in pages]


@cache
def _default_matcher() -> Matcher:
    return Matcher(default_lexicon())


def _mentions(masked: MaskedText, matcher: Matcher) -> Iterator[Mention]:
    text = masked.text
    matches = candidates(matcher, text, masked.identity.words)
    for first in range(0, len(matches), _BATCH):
        batch = matches[first : first + _BATCH]
        chances = _probabilities([window(masked, match) for match in batch])
        for match, row in zip(batch, chances.tolist(), strict=True):
            about, confidence = _decide(row)
            if about == "subject" and _NEGATED.search(text, max(0, match.start - 9), match.start):
                about = "denied"
            if about != "unrelated":
                start, end = masked.spans[masked.index(match.start)]
                yield Mention(
                    marker=match.marker.word,
                    word=text[match.start : match.end],
                    offset=match.start,
                    sentence=text[start : max(end, match.end)],
                    start=match.start - start,
                    about=about,
                    confidence=round(confidence, 2),
                    degree=degree(text, match.start),
                )


def _decide(chances: Sequence[float]) -> tuple[str, float]:
    """First whether the word is said of the subject at all, and then in which way."""
    among = (0, 1) if chances[0] + chances[1] >= THRESHOLD else (2, 3, 4)
    best = max(among, key=chances.__getitem__)
    return ABOUT[best], chances[best]


def window(masked: MaskedText, match: Match) -> Window:
    """At most 60 words around a marker, after the antecedent if the subject is not yet named."""
    index = masked.index(match.start)
    start, end = masked.spans[index]
    before = shortened(_known(masked.words(start, match.start)), _OPENING, _BEFORE)
    needs_antecedent = SUBJECT not in before and len(before) < _BEFORE
    if needs_antecedent and (antecedent := masked.antecedent(index)) is not None:
        room = max(1, min(_OPENING, _BEFORE - 6 - len(before)))
        before = shortened(_known(masked.sentence(antecedent)), _OPENING, room) + before
    after = _known(masked.words(match.end, end)[:_AFTER])[:_AFTER]
    marker, ids = match.marker, word_ids()
    written = masked.text[match.start : match.end].lower()
    word = ids.get(written) or ids.get(marker.word) or ids[f"<{marker.part_of_speech}>"]
    tokens = [START, *map(ids.__getitem__, before), word, *map(ids.__getitem__, after), END]
    return Window(tokens, len(before) + 1, PARTS_OF_SPEECH.index(marker.part_of_speech))


@cache
def word_ids() -> dict[str, int]:
    return {word: number for number, word in enumerate(vocabulary().words)}


def _known(words: Iterable[str]) -> list[str]:
    """Split each unknown compound, and keep only the ending of any other unknown word."""
    ids = word_ids()
    known: list[str] = []
    for word in words:
        if word in ids:
            known.append(word)
        elif "-" in word[1:-1]:
            known += _known([word.partition("-")[0], "-", word.rpartition("-")[2]])
        else:
            known.append(next(f"<-{ending}>" for ending in _ENDINGS if word.endswith(ending)))
    return known


def _probabilities(windows: Sequence[Window]) -> NDArray[np.float32]:
    """A row for each window, and a column for each value of ABOUT."""
    chances: NDArray[np.float32] = load_network(SCREEN).run(None, screen_inputs(windows))[0]
    for row in np.flatnonzero(chances[:, :2].sum(axis=1) >= SCREEN_THRESHOLD).tolist():
        chances[row] = encode(windows[row])
    return chances


def screen_inputs(windows: Sequence[Window]) -> dict[str, NDArray[np.int64]]:
    """Both sides are padded in front, and end on the marker."""
    padding = [PAD] * SCREEN_BEFORE
    before = [(padding + w.tokens[: w.focus + 1])[-SCREEN_BEFORE:] for w in windows]
    after = [(padding + w.tokens[: w.focus - 1 : -1])[-SCREEN_AFTER:] for w in windows]
    return {
        "before": np.array(before, np.int64),
        "after": np.array(after, np.int64),
        "part_of_speech": np.array([w.part_of_speech for w in windows], np.int64),
    }


def encode(window: Window) -> NDArray[np.float32]:
    # One at a time: 8-bit scaling is shared within a batch, so neighbours would sway a result.
    inputs = {
        "tokens": np.array(window.tokens, np.int64),
        "focus": np.array([window.focus], np.int64),
        "part_of_speech": np.array([window.part_of_speech], np.int64),
    }
    chances: NDArray[np.float32] = load_network(ENCODER).run(None, inputs)[0].ravel()
    return chances
