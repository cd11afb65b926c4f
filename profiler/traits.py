"""The five traits as users read and write them."""

from crawler.errors import UserError
from lexicon.traits import TRAITS

SYNONYMS = {"extroversion": "extraversion", "openness": "intellect", "imaginativeness": "intellect"}

#: The low pole and the high pole of each.
POLES = {
    "extraversion": ("reserved", "outgoing"),
    "agreeableness": ("tough", "warm"),
    "conscientiousness": ("spontaneous", "orderly"),
    "intellect": ("practical", "imaginative"),
    "emotional_stability": ("sensitive", "calm"),
}

CAVEAT = (
    "A profile says how published sources describe a public figure. It is not a psychometric test."
)


def trait_named(name: str) -> str:
    key = "_".join(name.casefold().replace("-", " ").split())
    if SYNONYMS.get(key, key) not in TRAITS:
        raise UserError(f'There is no trait "{name}". Choose from {", ".join(TRAITS)}.')
    return SYNONYMS.get(key, key)


def title(trait: str) -> str:
    return trait.replace("_", " ").capitalize()
