"""A reader that is told the answers, and sentences for it."""

import re

from lexicon.sentences import sentence_spans
from lexicon.statements import Coding, Statement
from tests.corpora import placeholder


class TagReader:
    """Takes "[compassion high]" in a sentence at its word."""

    field, cost, name = "statements", 1, "tags"

    def __init__(self, confidence=1.0):
        self.confidence = confidence

    def version(self, person):
        return str(self.confidence)

    def find(self, pages):
        return [list(self._read(text)) for text, _ in pages]

    def _read(self, text):
        for start, end in sentence_spans(text):
            if tags := re.findall(r"\[(\w+?) ?(high|low)\]", text[start:end]):
                codings = tuple(Coding(*tag) for tag in tags)
                yield Statement(text[start:end], start, "habit", codings, self.confidence)


def deeds(tag, count, first=0):
    """Sentences with that tag, none of which repeats another."""
    words = (placeholder(number).split()[1].lower() for number in range(first, first + count))
    return [f"He did {word} and {word}x and {word}y [{tag}]." for word in words]
