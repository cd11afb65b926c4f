"""Count each author's cleaned words, language by language, for the word-distance method."""

from collections import defaultdict
from functools import cache

import numpy as np
import regex
from scipy import sparse

from profiler.study.prediction.counts import CountMatrix, count_words

#: The language of a message that has no words.
UNDETERMINED = "und"

_SAMPLE_CHARACTERS = 200
_NOT_PROSE = regex.compile(r"https?://\S+|[#@]\w+")
_WORD = regex.compile(r"[#@]?(\p{L}[\p{L}\p{M}]*)")
_LETTER = regex.compile(r"\p{L}")


def count_by_language(authors: list[list[str]]) -> dict[str, CountMatrix]:
    """Counts of ``messages`` in each language, and of ``words`` under keys like ``es hola``."""
    feeds: dict[tuple[int, str], list[str]] = defaultdict(list)
    for author, texts in enumerate(authors):
        for text in texts:
            feeds[author, language_of(text)].append(text)
    owners = np.array([author for author, _ in feeds])
    languages, spoken = np.unique([language for _, language in feeds], return_inverse=True)
    sizes = [len(texts) for texts in feeds.values()]

    tokens = count_words(list(feeds.values()))["words"]
    cleaned = [found[1] if (found := _WORD.fullmatch(token)) else "" for token in tokens.keys]
    words = {word: number for number, word in enumerate(dict.fromkeys(["", *cleaned]))}
    cells = tokens.matrix.tocoo()
    codes = np.array([words[word] for word in cleaned])[cells.col]
    feed, kept = cells.row[codes > 0], codes > 0
    pairs, columns = np.unique(codes[kept] * len(languages) + spoken[feed], return_inverse=True)
    names, tags = list(words), languages.tolist()
    keys = [f"{tags[pair % len(tags)]} {names[pair // len(tags)]}" for pair in pairs.tolist()]

    def block(counts: object, rows: object, columns: object, keys: list[str]) -> CountMatrix:
        shape = (len(authors), len(keys))
        return CountMatrix(
            sparse.csc_array((counts, (rows, columns)), shape, np.float32), np.array(keys, object)
        )

    return {
        "words": block(cells.data[kept], owners[feed], columns, keys),
        "messages": block(sizes, owners, spoken, tags),
    }


def language_of(text: str) -> str:
    """An ISO 639 code, judged from the message's start, without its links, tags and handles."""
    import py3langid

    sample = _NOT_PROSE.sub("", text[: 5 * _SAMPLE_CHARACTERS])[:_SAMPLE_CHARACTERS]
    return str(py3langid.classify(sample.lower())[0]) if _LETTER.search(sample) else UNDETERMINED


@cache
def stop_words(language: str) -> frozenset[str]:
    """spaCy's list for the language, if it has one."""
    from spacy.util import get_lang_class

    try:
        return frozenset(get_lang_class(language).Defaults.stop_words)
    except ImportError:
        return frozenset()
