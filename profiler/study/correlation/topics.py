"""Topics by latent Dirichlet allocation, with each message as a document."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import regex

from crawler.errors import UserError
from profiler.progress import counted, track
from profiler.render.frames import data_frame
from profiler.render.output import write_csv
from profiler.study.corpus.encoding import BREAK, EncodedCorpus, read_corpus
from profiler.study.corpus.messages import MessageSource
from profiler.study.corpus.ngrams import common_ngrams
from profiler.study.corpus.tokens import EMAIL, URL
from profiler.study.correlation.categories import TOPICS_FILE, WordLists, list_features
from profiler.study.correlation.features import FeatureTable, min_authors
from profiler.study.correlation.settings import TopicSettings

if TYPE_CHECKING:
    from pandas import DataFrame

FILES = (TOPICS_FILE, "topic_words.csv", "topic_use.csv")

_TRACE_EVERY = 5
_MARK = regex.compile(r"[\p{ASCII}\p{P}\N{REPLACEMENT CHARACTER}]")


@dataclass(frozen=True, slots=True, repr=False)
class Topics:
    settings: TopicSettings
    #: p(topic | word), which `correlate` takes among its `word_lists`, on any corpus.
    table: WordLists
    authors: list[str]
    #: p(topic | author) for the authors of the corpus that was fitted.
    use: FeatureTable
    messages: int
    vocabulary: int
    #: The log-likelihood per word after each few iterations, to judge convergence by.
    likelihood: dict[int, float]

    def __repr__(self) -> str:
        sizes = counted(len(self.use.names), "topic"), counted(len(self.authors), "author")
        return f"<Topics: {', '.join(sizes)}>"

    def to_frame(self) -> "DataFrame":
        """Each author's use of each topic. The topics' words are in ``table.to_frame()``."""
        use = zip(self.use.names, self.use.values.T.toarray(), strict=True)
        return data_frame({"author": self.authors, **dict(use)})

    def write(self, folder: str | Path) -> None:
        """Write the table that can be used again, each topic's words, and each author's use."""
        table_file, words_file, use_file = (Path(folder, name) for name in FILES)
        write_csv(table_file, ["term", "topic", "weight"], self.table.rows())
        words = (" ".join(self.use.members[name]) for name in self.use.names)
        write_csv(
            words_file,
            ["topic", "frequency", "words"],
            zip(self.table.weights, self.use.frequency.tolist(), words, strict=True),
        )
        use = self.use.values.tocsr()
        write_csv(
            use_file,
            ["author", *self.use.names],
            (
                [author, *use[[row]].toarray()[0].tolist()]
                for row, author in enumerate(self.authors)
            ),
        )


def fit_topics(
    messages: MessageSource | EncodedCorpus, settings: TopicSettings | None = None
) -> Topics:
    """Fit topics by collapsed Gibbs sampling. A topic that ends with no words is left out."""
    settings = settings or TopicSettings()
    model = _model(settings)
    corpus = read_corpus(messages)
    words = _vocabulary(corpus, settings)
    wanted = np.array([word in words for word in corpus.lexicon] + [True])
    tokens = corpus.tokens()
    tokens = tokens[wanted[tokens]]
    for start, end in pairwise([-1, *np.flatnonzero(tokens == BREAK).tolist()]):
        model.add_doc([corpus.lexicon[token] for token in tokens[start + 1 : end].tolist()])
    likelihood = {}
    for step in track(range(1, settings.iterations + 1), "Sampling", settings.iterations):
        # With more than one thread, a seed would not fix the result.
        model.train(1, workers=1)
        if step % _TRACE_EVERY == 0 or step == settings.iterations:
            likelihood[step] = model.ll_per_word
    table = WordLists("topic", "this corpus", _topic_given_word(model))
    use = list_features(corpus, table)
    return Topics(settings, table, corpus.authors, use, len(model.docs), len(words), likelihood)


def _model(settings: TopicSettings) -> Any:
    try:
        import tomotopy
    except ImportError:
        raise UserError(
            "Finding topics needs tomotopy, which has no ready build for this machine. With a C++ "
            "compiler, `pip install tomotopy` builds it."
        ) from None

    each = settings.alpha / settings.topics
    model = tomotopy.LDAModel(k=settings.topics, alpha=each, eta=settings.beta, seed=settings.seed)
    # Left on, tomotopy would soon replace the alpha that was asked for.
    model.optim_interval = 0
    return model


def _vocabulary(corpus: EncodedCorpus, settings: TopicSettings) -> set[str]:
    common = common_ngrams(corpus, 1, min_authors(settings.min_share, len(corpus.authors)))
    words = sorted(common, key=lambda word: -common[word])
    if not settings.keep_stop_words:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        stop = ENGLISH_STOP_WORDS | {"did", "does", "...", "--", URL, EMAIL}
        words = [
            word
            for word in words
            if word.partition("'")[0] not in stop
            and not word.endswith("n't")
            and not _MARK.fullmatch(word)
        ]
        # A corpus has stop words of its own, which would head every topic.
        words = words[min(len(words) // 100, 100) :]
    if not words:
        raise UserError("No words are left for topics. Lower --min-share, or --keep-stop-words.")
    return set(words)


def _topic_given_word(model: Any) -> dict[str, dict[str, float]]:
    """The share of each word's occurrences that the final sample assigns to each topic."""
    pairs: Counter[tuple[int, int]] = Counter()
    for document in model.docs:
        pairs.update(zip(document.topics.tolist(), document.words.tolist(), strict=True))
    words, totals = list(model.used_vocabs), model.used_vocab_freq.tolist()
    weights: dict[int, dict[str, float]] = {}
    for (topic, word), count in pairs.most_common():
        weights.setdefault(topic, {})[words[word]] = count / totals[word]
    return {str(topic + 1): weights[topic] for topic in sorted(weights)}
