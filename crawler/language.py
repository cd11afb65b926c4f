"""Tell English from other languages, by its commonest words."""

import re

# Words that other languages share ("a", "in", "was", "is", "on", "an") would be no evidence.
_COMMONEST = """the and of to that with his her she he it from by which were who their they this had
has have been at for as but not would you my are after when him"""
_ENGLISH = frozenset(_COMMONEST.split())
_NEIGHBOURS = """der die das und ist mit sich nicht im er sie le les des et est une du dans il elle
el los las y que por con che della per het een en hij zijn werd och att som og af em uma com"""
_FOREIGN = frozenset(_NEIGHBOURS.split())
_WORD = re.compile(r"[^\W\d_]+")
_WINDOWS = 4
_WINDOW_CHARACTERS = 600
# English prose has 25 to 35% of these words, and its nearest neighbours under 5%.
_LEAST_SHARE = 0.1
_FEWEST_WORDS, _PARAGRAPH_WORDS = 20, 150


def is_english(text: str) -> bool:
    """Whether a text is mainly English. A few words in the Latin alphabet are taken to be."""
    step = max(_WINDOW_CHARACTERS, len(text) // _WINDOWS)
    sample = " ".join(text[at : at + _WINDOW_CHARACTERS] for at in range(0, len(text), step))
    words = _WORD.findall(sample.lower())
    if len(words) < _FEWEST_WORDS:
        return 2 * sum(map(str.isascii, words)) >= len(words)
    english = sum(map(_ENGLISH.__contains__, words))
    if english >= _LEAST_SHARE * len(words):
        return True
    # One paragraph may be little but names and titles.
    return len(words) < _PARAGRAPH_WORDS and english > sum(map(_FOREIGN.__contains__, words))
