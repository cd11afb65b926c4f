from collections import Counter
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from profiler.study.corpus.tokens import tokenize
from profiler.study.prediction import counts
from profiler.study.prediction.counts import count_features, count_ngrams_of_all_kinds, count_words

MESSAGES = st.lists(
    st.tuples(st.sampled_from("abc"), st.text("ab É😀.!\n", max_size=12)), min_size=1, max_size=8
)


def rows(block):
    return [
        {key: count for key, count in zip(block.keys, row, strict=True) if count}
        for row in block.matrix.toarray()
    ]


@given(MESSAGES, st.integers(2, 60))
def test_words_are_the_tokenizers_however_the_batches_fall(messages, size):
    expected = {author: Counter() for author, _ in messages}
    for author, text in messages:
        expected[author].update(tokenize(text))
    with patch.object(counts, "BATCH_CHARACTERS", size):
        assert rows(count_features(messages, count_words).blocks["words"]) == [*expected.values()]


@settings(max_examples=6)
@given(st.lists(st.text("ab É😀.", max_size=12), min_size=2, max_size=3))
def test_no_n_gram_depends_on_a_neighbouring_message(texts):
    together = count_features([("a", text) for text in texts], count_ngrams_of_all_kinds)
    apart = count_features([(str(n), t) for n, t in enumerate(texts)], count_ngrams_of_all_kinds)
    for name, block in together.blocks.items():
        assert rows(block) == [sum(map(Counter, rows(apart.blocks[name])), Counter())]


def test_pairs_have_an_order_and_characters_a_case():
    found = count_features(
        [("a", "so far"), ("b", "far so"), ("c", "SO FAR")], count_ngrams_of_all_kinds
    )
    pairs, characters = rows(found.blocks["pairs"]), rows(found.blocks["characters"])
    assert pairs[0] == pairs[2] != pairs[1]
    assert characters[0] != characters[2]
