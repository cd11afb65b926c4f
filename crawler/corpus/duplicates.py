"""Find what one of a person's pages repeats from another: a mirror, an edition, an overlap."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from crawler.corpus.database import Database
from crawler.corpus.passages import SUPPLIED, Omission, Span, stored_passages, without
from crawler.people import Person

#: A run of fewer words is a stock phrase or a quotation, and a page with fewer new ones is a copy.
FEWEST_WORDS = 25
#: A crawled page, or a later revision, is a copy when this share of it is repeated. The rest is
#: a mirror's own menus, or what has been reworded.
MIRRORED_SHARE, REVISED_SHARE = 0.7, 0.2

# The words after a common word sample a text's phrases evenly, whatever is added around them
# (Theobald, Siddharth & Paepcke 2008, "SpotSigs").
_PHRASE = re.compile(r" (?:the|of|and|in|to|a|was|is) (?=([a-z]+(?:[^a-z]{1,12}[a-z]+){3}))")
_SENTENCE = re.compile(
    r"""\S.*?(?:[a-z\d)][a-z\d)]["'”’]?[.!?]["'”’)]*\s+|\n\s*\n|\Z)""", re.DOTALL
)
_FEWEST_PHRASES = 5
# A sentence that was only edited still has most of its phrases.
_EDITED_SHARE = 0.6
# A mirror adds its own navigation, so it would outrank the article by length alone.
_WIKIPEDIA_WEIGHT = 1.5


def phrases(text: str) -> frozenset[int]:
    """A sample of a text's phrases."""
    return frozenset(map(hash, _PHRASE.findall(_plain(text))))


class _Sentence(NamedTuple):
    span: Span
    key: int
    phrases: tuple[int, ...]


# A crawl compares a person's pages again after each new one.
_page_phrases = lru_cache(maxsize=64)(phrases)


@lru_cache(maxsize=64)
def _page_sentences(text: str, prose: tuple[Span, ...]) -> list[_Sentence]:
    sentences = []
    for found in (one for span in prose for one in _SENTENCE.finditer(text, *span)):
        plain = _plain(found[0])
        own = tuple(map(hash, _PHRASE.findall(plain)))
        sentences.append(_Sentence(found.span(), hash(plain), own))
    return sentences


@dataclass
class _Text:
    id: int
    url: str
    text: str
    prose: list[Span]
    is_supplied: bool
    is_dropped: bool

    @cached_property
    def phrases(self) -> frozenset[int]:
        return _page_phrases(" ".join(self.text[start:end] for start, end in self.prose))

    @cached_property
    def sentences(self) -> list[_Sentence]:
        return _page_sentences(self.text, tuple(self.prose))


@dataclass
class _Index:
    """The first page to have each phrase and each sentence."""

    phrases: dict[int, _Text] = field(default_factory=dict)
    sentences: dict[int, _Text] = field(default_factory=dict)
    #: The pages whose sentences are not in yet. Most people's pages never need them.
    waiting: list[_Text] = field(default_factory=list)

    def add(self, page: _Text) -> None:
        for phrase in page.phrases:
            self.phrases.setdefault(phrase, page)
        self.waiting.append(page)

    def repeats(self, page: _Text) -> list[tuple[Span, _Text]]:
        """The runs of a page's sentences that stand in earlier pages, with the chief of those."""
        shared = len(self.phrases.keys() & page.phrases)
        if len(page.phrases) >= _FEWEST_PHRASES and shared < min(2, len(page.phrases) / 20):
            return []
        for earlier in self.waiting:
            for sentence in earlier.sentences:
                self.sentences.setdefault(sentence.key, earlier)
        self.waiting.clear()
        return list(self._runs(page))

    def _runs(self, page: _Text) -> Iterator[tuple[Span, _Text]]:
        sources = ((one.span, self._source_of(one)) for one in page.sentences)
        for is_repeated, group in groupby(sources, lambda pair: pair[1] is not None):
            if is_repeated:
                run = [(span, source) for span, source in group if source]
                chief = Counter(source.id for _, source in run).most_common(1)[0][0]
                yield (run[0][0][0], run[-1][0][1]), next(s for _, s in run if s.id == chief)

    def _source_of(self, sentence: _Sentence) -> _Text | None:
        if source := self.sentences.get(sentence.key):
            return source
        own = sentence.phrases
        sources = [self.phrases[key] for key in own if key in self.phrases]
        return sources[0] if len(sources) >= max(2, _EDITED_SHARE * len(own)) else None


def mark_duplicates(db: Database, person: Person) -> None:
    """Set `duplicate_of` and `repeated` on all of a person's pages, whatever order they came in."""
    ids = db.query("SELECT id FROM pages WHERE person_id = ?", [person.id])
    pages = _ranked(db, person) if len(ids) > 1 else []
    marks: dict[int, tuple[int | None, list[Omission]]] = {}
    used, dropped = _Index(), _Index()
    for page in pages if len(pages) > 1 else ():
        # Dropping a page keeps its mirrors out too, but not a text that the user puts in its place.
        copied = None if page.is_supplied else _original(page, dropped.repeats(page))
        repeats = used.repeats(page)
        if original := _original(page, repeats) or copied:
            marks[page.id] = original.id, []
            continue
        repeated = [
            Omission(start, end, "repeated", f"also in {source.url}")
            for span, source in repeats
            if _words(page, [span]) >= FEWEST_WORDS
            for start, end in _within(span, page.prose)
        ]
        marks[page.id] = None, repeated
        (dropped if page.is_dropped else used).add(page)
    db.conn.executemany(
        "UPDATE pages SET duplicate_of = ?2, repeated = ?3 "
        "WHERE id = ?1 AND (duplicate_of IS NOT ?2 OR repeated != ?3)",
        [
            (page_id, original_id, json.dumps(repeated))
            for (page_id,) in ids
            for original_id, repeated in [marks.get(page_id, (None, []))]
        ],
    )


def _ranked(db: Database, person: Person) -> list[_Text]:
    """The pages that are wanted, fullest first."""
    wanted = "FROM pages WHERE person_id = ? AND (biography OR decision IS 'keep')"
    rows = db.query(
        f"SELECT id, url, CAST(text AS TEXT), set_aside, reason, decision {wanted} "
        "ORDER BY words * iif(source LIKE '%wikipedia.org', ?, 1) DESC, url",
        [person.id, _WIKIPEDIA_WEIGHT],
    )
    with db.decoding():
        return [
            _Text(
                page_id,
                url,
                text,
                without([(0, len(text))], stored_passages(set_aside)),
                reason == SUPPLIED,
                decision == "drop",
            )
            for page_id, url, text, set_aside, reason, decision in rows
        ]


def _original(page: _Text, repeats: list[tuple[Span, _Text]]) -> _Text | None:
    """The page of which this one is a copy as a whole, if there is one."""
    if not repeats:
        return None
    _, source = max(repeats, key=lambda repeat: repeat[0][1] - repeat[0][0])
    whole = _words(page, page.prose)
    new = _words(page, without(page.prose, [span for span, _ in repeats]))
    if _are_revisions(page, source):
        return source if new <= (1 - REVISED_SHARE) * whole else None
    if page.is_supplied:
        return source if new < min(FEWEST_WORDS, whole / 20) else None
    return source if new <= (1 - MIRRORED_SHARE) * whole else None


def _are_revisions(one: _Text, other: _Text) -> bool:
    """Whether two texts have one web address, and start alike, as parts of one page would not."""
    addresses = {page.url.partition("#")[0] for page in (one, other)}
    openings = {page.text[:40].partition(" ")[0] for page in (one, other)}
    return "://" in one.url and len(addresses) == len(openings) == 1


def _within(span: Span, prose: list[Span]) -> list[Span]:
    overlaps = ((max(span[0], start), min(span[1], end)) for start, end in prose)
    return [(start, end) for start, end in overlaps if start < end]


def _words(page: _Text, spans: list[Span]) -> int:
    return sum(len(page.text[start:end].split()) for start, end in spans)


def _plain(text: str) -> str:
    return " ".join(text.lower().split())
