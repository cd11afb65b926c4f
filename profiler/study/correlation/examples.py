"""Messages that use a feature, to see what it means in this corpus."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from profiler.study.corpus.messages import MessageSource, PersonAuthor, read_messages
from profiler.study.corpus.tokens import normalize, tokenize
from profiler.study.correlation.results import Study

_CONTEXT = 110
#: A topic or a category is shown through this many of its most prevalent words.
_LEADING_WORDS = 3


@dataclass(frozen=True, slots=True)
class Excerpt:
    """An excerpt, around the words that matched."""

    author: str
    before: str
    match: str
    after: str
    #: The pages to credit, where the messages come from a database.
    urls: tuple[str, ...]


def find_examples(
    study: Study, messages: MessageSource, features: Sequence[str], count: int = 5
) -> dict[str, list[Excerpt]]:
    """For each feature, a message from each of `count` authors, drawn by a hash of its text."""
    names = [study.features.names[column] for column in study.columns(features)]
    wanted = {
        name: list(study.features.members.get(name, [name]))[:_LEADING_WORDS] for name in names
    }
    drawn: dict[str, dict[str, tuple[int, str, str]]] = {name: {} for name in names}
    authors = set(study.authors)
    for author, text in read_messages(messages) if features else ():
        lot = zlib.crc32(f"{author} {text}".encode())
        for name, best in drawn.items():
            rival = (
                author if author in best or len(best) < count else max(best, key=best.__getitem__)
            )
            if author not in authors or (rival in best and best[rival][0] <= lot):
                continue
            if ngram := next((ngram for ngram in wanted[name] if _uses(text, ngram)), None):
                best.pop(rival, None)
                best[author] = lot, text, ngram
    return {
        name: [_excerpt(author, text, ngram) for author, (_, text, ngram) in sorted(best.items())]
        for name, best in drawn.items()
    }


def _uses(text: str, ngram: str) -> bool:
    # Looking for the letters first spares most messages the tokenizer.
    plain = normalize(text)
    possible = all(word in plain for word in ngram.split(" ") if word.isalpha())
    return possible and f" {ngram} " in f" {' '.join(tokenize(text))} "


def _excerpt(author: str, text: str, ngram: str) -> Excerpt:
    text = " ".join(text.split())
    pattern = r"\s*".join(map(re.escape, ngram.split(" "))).replace("'", "['’]")
    found = re.search(rf"(?<!\w){pattern}(?![\w'’]?\w)", text, re.I) or re.search(
        pattern, text, re.I
    )
    start, end = found.span() if found else (0, 0)
    before, after = text[:start], text[end:]
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rsplit(" ", 1)[0] + "…"
    return Excerpt(
        author,
        before,
        text[start:end],
        after,
        author.urls if isinstance(author, PersonAuthor) else (),
    )
