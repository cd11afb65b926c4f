from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import UserError
from profiler.parallel import use_scheduler
from profiler.study.corpus import encoding as corpus
from profiler.study.corpus import ngrams
from profiler.study.corpus.ngrams import count_ngrams
from profiler.study.corpus.tokens import tokenize

pieces = st.sampled_from(["a", "b", "C", "END", " ", " ", "\n", ".", ":)", "www.", "&#10;", "\x1c"])
texts = st.lists(pieces | st.characters(codec="utf-8"), max_size=25).map("".join)
corpora = st.lists(st.tuples(st.sampled_from("wxyz"), texts), max_size=10).map(
    lambda messages: [*messages, ("x", "a b a")]
)


def by_hand(messages, orders):
    counts = {author: Counter() for author, _ in messages}
    for author, text in messages:
        tokens = tokenize(text)
        for n in orders:
            counts[author].update(
                " ".join(tokens[at : at + n]) for at in range(len(tokens) - n + 1)
            )
    return counts


def as_plain(counted):
    return counted.authors, counted.vocabulary, counted.counts.toarray().tolist()


@given(corpora, st.sets(st.integers(1, 4), min_size=1), st.integers(1, 3))
def test_counts_equal_those_of_a_plain_loop(messages, orders, least):
    expected = by_hand(messages, orders)
    users = Counter(ngram for own in expected.values() for ngram in own)
    counted = count_ngrams(messages, sorted(orders), least)
    assert sorted(counted.vocabulary) == sorted(one for one in users if users[one] >= least)
    assert counted.authors == list(expected)
    assert counted.counts.toarray().tolist() == [
        [own[ngram] for ngram in counted.vocabulary] for own in expected.values()
    ]
    assert counted.words.tolist() == [own.total() for own in by_hand(messages, [1]).values()]


@given(corpora, st.lists(st.lists(st.sampled_from("abcq."), min_size=1, max_size=3).map(" ".join)))
def test_a_given_vocabulary_is_counted_in_its_own_order(messages, vocabulary):
    counts = count_ngrams(messages, vocabulary=vocabulary).counts.toarray().tolist()
    expected = by_hand(messages, [1, 2, 3]).values()
    assert counts == [[own[ngram] for ngram in vocabulary] for own in expected]


def test_a_phrase_never_crosses_messages():
    assert count_ngrams([("x", "good"), ("x", "night"), ("y", "owl")], [2, 3]).vocabulary == []


def test_messages_without_text_are_refused():
    with pytest.raises(UserError, match="no text"):
        count_ngrams([("x", " ")])


@pytest.fixture
def spread(planted, monkeypatch):
    """Interleaved messages, their counts from one piece, and pieces too small to hold them."""
    messages = sorted(planted.messages, key=lambda message: message[1])
    whole = as_plain(count_ngrams(messages, min_authors=3))
    monkeypatch.setattr(corpus, "BATCH_CHARACTERS", 40_000)
    monkeypatch.setattr(ngrams, "SHARD_TOKENS", 10_000)
    return messages, whole


@pytest.mark.parametrize("workers", ["1", "2"])
def test_counts_are_the_same_in_pieces_and_on_several_cores(spread, monkeypatch, workers):
    monkeypatch.setenv("PROFILER_WORKERS", workers)
    messages, whole = spread
    assert as_plain(count_ngrams(messages, min_authors=3)) == whole


def test_counts_are_the_same_on_a_cluster(spread):
    distributed = pytest.importorskip("distributed")
    messages, whole = spread
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        use_scheduler(cluster.scheduler_address),
    ):
        assert as_plain(count_ngrams(messages, min_authors=3)) == whole
        assert cluster.scheduler.n_tasks > 10
