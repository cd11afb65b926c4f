from collections import Counter

import numpy as np
import pandas as pd
import pytest

from crawler.errors import UserError
from profiler.study.corpus.encoding import read_corpus
from profiler.study.correlation.categories import list_features, read_topics
from profiler.study.correlation.settings import TopicSettings
from profiler.study.correlation.topics import fit_topics


def test_planted_themes_become_topics(planted):
    weights = fit_topics(planted.messages, TopicSettings(topics=2, iterations=50)).table.weights
    garden, school = sorted(weights.values(), key=lambda topic: -topic.get("rose", 0))
    assert min(garden[word] for word in planted.garden) > 0.95
    assert min(school[word] for word in planted.school) > 0.95


def test_a_seed_fixes_the_topics(planted):
    first, again, other = (
        fit_topics(planted.messages, TopicSettings(topics=5, iterations=7, seed=seed))
        for seed in (0, 0, 1)
    )
    assert first.table == again.table != other.table
    assert list(first.likelihood) == [5, 7]


def test_the_papers_two_thousand_topics_give_each_word_a_distribution(planted):
    totals = Counter()
    for topic in fit_topics(
        planted.messages, TopicSettings(topics=2000, iterations=3)
    ).table.weights.values():
        totals.update(topic)
    assert list(totals.values()) == pytest.approx([1] * 55)


def test_stop_words_and_punctuation_are_left_out_unless_kept():
    messages = [("x", "The rose, isn't it? It's red :)")]
    for keep, words in [(False, 3), (True, 9)]:
        settings = TopicSettings(topics=2, iterations=1, keep_stop_words=keep)
        assert fit_topics(messages, settings).vocabulary == words


def test_use_follows_the_papers_formula_on_another_corpus(write_table):
    rows = [("rose", 1, 0.75), ("rose", 2, 0.25), ("exam", 2, 1), ("unseen", 1, 1)]
    table = read_topics(write_table("t.csv", ["term", "category", "weight"], rows))
    use = list_features(read_corpus([("x", "rose rose exam other")]), table)
    np.testing.assert_allclose(use.values.toarray(), [[0.75 * 2 / 4, 0.25 * 2 / 4 + 1 / 4]])


def test_a_saved_table_gives_the_same_use_whatever_its_words(tmp_path):
    messages = [
        ("x", "@home =) -_- null nan <3 u.s. 3,5 <url> :'( \" 👍🏽 * -- ..."),
        ("y", "null :*"),
    ]
    topics = fit_topics(messages, TopicSettings(topics=3, iterations=5, keep_stop_words=True))
    topics.write(tmp_path)
    again = list_features(read_corpus(messages), read_topics(tmp_path)).values.toarray()
    np.testing.assert_allclose(again, pd.read_csv("topic_use.csv", index_col="author"))
    np.testing.assert_allclose(again.sum(axis=1), 1)


def test_counts_are_not_taken_for_probabilities(write_table):
    with pytest.raises(UserError, match=r"line 2.*from 0 to 1"):
        read_topics(write_table("t.csv", ["term", "topic", "weight"], [("rose", 1, 40)]))


def test_the_punctuation_of_other_scripts_is_left_out_too():
    messages = [("x", "¿«rosa»? 花。 • \ufffd – 🌹")]
    weights = fit_topics(messages, TopicSettings(topics=2, iterations=1)).table.weights
    assert {word for topic in weights.values() for word in topic} == {"rosa", "花", "🌹"}
