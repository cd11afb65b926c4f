"""Tell the language of messages, and count each author's words language by language."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache

import numpy as np
import regex
from scipy import sparse

from profiler.study.prediction.counts import CountMatrix, count_words

#: The language of a message that has no words.
UNDETERMINED = "und"

_SAMPLE_CHARACTERS = 200
# A corpus's languages are those of this share of its authors, in a sample of about this many.
_LEAST_SHARE = 0.03
_CENSUS = 300
_LEAST_LETTERS = 40
# By how much, in log-likelihood per character, another language must beat the model's.
_MARGIN = 0.1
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


def languages_of(samples: Sequence[Sequence[str]]) -> list[str]:
    """The languages in which a corpus is written, given a sample of each author's text."""
    import py3langid

    chosen = (_prose(*sample) for sample in samples[:: len(samples) // _CENSUS + 1])
    found = Counter(py3langid.classify(prose)[0] for prose in chosen if _is_enough(prose))
    return [tag for tag, size in found.most_common() if size >= _LEAST_SHARE * found.total()]


def foreign_language(sample: Sequence[str], languages: Collection[str]) -> str | None:
    """The language of a few of an author's messages, if it is clearly none of these."""
    import py3langid

    prose = _prose(*sample)
    if not languages or not _is_enough(prose):
        return None
    ranked = py3langid.rank(prose)
    best, score = ranked[0]
    if score - max(score for tag, score in ranked if tag in languages) <= _MARGIN * len(prose):
        return None
    # One message in another script outscores several in the model's language, so they also vote.
    votes = [py3langid.classify(one)[0] for one in map(_prose, sample) if _is_enough(one)]
    return None if sum(tag in languages for tag in votes) > len(votes) / 2 else str(best)


def _prose(*texts: str) -> str:
    return str(_NOT_PROSE.sub("", " ".join(texts))).lower()


def _is_enough(prose: str) -> bool:
    return sum(map(str.isalpha, prose)) >= _LEAST_LETTERS


@cache
def stop_words(language: str) -> frozenset[str]:
    """spaCy's list for the language, if it has one."""
    from spacy.util import get_lang_class

    try:
        return frozenset(get_lang_class(language).Defaults.stop_words)
    except ImportError:
        return frozenset()
