"""New examples made from real ones by a small change whose effect on the label is certain."""

import random
from collections.abc import Iterable, Iterator

from lexicon.attribution import PARTS_OF_SPEECH, Window, word_ids
from lexicon.masking import SUBJECT
from lexicon.mentions import ABOUT
from lexicon.wordlists import word_list
from training.attribution.examples import Example

_OWN, _DENIED, _OTHER = (ABOUT.index(about) for about in ("subject", "denied", "other_person"))
_NEGATIONS = (
    *("not", "not", "not", "never", "never", "far from", "hardly", "by no means", "rarely"),
    *("no longer", "not always", "anything but", "wrongly seen as", "never considered"),
)
_WANTS = ("lack of", "lack of", "complete lack of", "want of", "absence of", "loss of")


def variations(examples: Iterable[Example], chance: random.Random) -> Iterator[Example]:
    for example in examples:
        if example.about in (_OWN, _OTHER) and chance.random() < 0.3:
            about = _DENIED if example.about == _OWN else _OTHER
            if window := _negated(example.window, chance):
                yield Example(window, about)
        swap = example.about in (_OWN, _DENIED) and chance.random() < 0.08
        if swap and (window := _of_someone_else(example.window, chance)):
            yield Example(window, _OTHER)


def _negated(window: Window, chance: random.Random) -> Window | None:
    """Turn "was a shy" into "was never a shy", or "his tact" into "his lack of tact"."""
    ids, place = word_ids(), window.focus
    if PARTS_OF_SPEECH[window.part_of_speech] == "noun":
        leads, words = ("his", "'s"), chance.choice(_WANTS)
    else:
        leads, words = ("was", "is", "am"), chance.choice(_NEGATIONS)
        skipped = {ids[word] for word in ("a", "an", '"', *word_list("degrees"))}
        while window.tokens[place - 1] in skipped:
            place -= 1
    if window.tokens[place - 1] not in {ids[word] for word in leads}:
        return None
    added = [ids[word] for word in words.split()]
    tokens = window.tokens[:place] + added + window.tokens[place:]
    return window._replace(tokens=tokens, focus=window.focus + len(added))


def _of_someone_else(window: Window, chance: random.Random) -> Window | None:
    """Give the subject's place to another, with pronouns that cannot be the subject's."""
    ids = word_ids()
    if ids[SUBJECT] not in window.tokens[: window.focus] and ids["he"] not in window.tokens:
        return None
    swaps = {ids["he"]: ids["she"], ids["his"]: ids["her"], ids["himself"]: ids["herself"]}
    swaps[ids[SUBJECT]] = ids[chance.choice(["<other>", "<other>", "<relative>"])]
    return window._replace(tokens=[swaps.get(token, token) for token in window.tokens])
