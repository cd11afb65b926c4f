"""Note who wrote the messages, and how much, as they stream past."""

import json
from array import array
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from itertools import groupby
from operator import itemgetter

import numpy as np

from crawler.errors import UserError
from crawler.files.spool import spool
from profiler.progress import track
from profiler.stats.intervals import Array
from profiler.study.corpus.messages import Message, MessageSource, read_messages
from profiler.study.prediction.learner import Pairs

# An author's language is judged from the starts of a few of their messages.
_SAMPLE_MESSAGES = 4
_SAMPLE_CHARACTERS = 200


class AuthorTally:
    """Iterate over it once, for the messages. It then lists their authors in order."""

    def __init__(self, source: MessageSource) -> None:
        self._source = source
        self._words: Counter[str] = Counter()
        self._digests: Counter[str] = Counter()
        self._samples: dict[str, list[tuple[bytes, str]]] = defaultdict(list)

    def __iter__(self) -> Iterator[Message]:
        for message in track(read_messages(self._source), "Reading messages"):
            author, text = message
            self._words[author] += len(text.split())
            digest = blake2b(text.strip().encode(errors="replace"), digest_size=8).digest()
            self._digests[author] += int.from_bytes(digest)
            # Drawing by the hash gives the same sample in any order of the messages.
            sample = self._samples[author]
            if text:
                insort(sample, (digest, text[:_SAMPLE_CHARACTERS]))
                del sample[_SAMPLE_MESSAGES:]
            yield message
        if not self._words.total():
            raise UserError("The messages hold no text.")

    @property
    def authors(self) -> list[str]:
        return list(self._words)

    @property
    def words(self) -> Array:
        return np.array(list(self._words.values()))

    @property
    def samples(self) -> list[list[str]]:
        return [[text for _, text in sample] for sample in self._samples.values()]

    @property
    def fingerprints(self) -> Array:
        """A hash of each author's messages in any order, from which no text can be recovered."""
        return np.array([total % 2**64 for total in self._digests.values()], np.uint64)


def feeds(messages: Pairs) -> Iterator[list[str]]:
    """Each author's texts. Authors keep the order of their first messages."""
    places: dict[str, array[int]] = defaultdict(lambda: array("q"))
    with spool() as file:
        for author, run in groupby(messages, itemgetter(0)):
            places[author].append(file.tell())
            file.write(json.dumps([text for _, text in run]).encode() + b"\n")
        for own in places.values():
            texts = []
            for place in own:
                file.seek(place)
                texts += json.loads(file.readline())
            yield texts
