import math
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats import zscore

from crawler.errors import UserError
from profiler.study.corpus.encoding import read_corpus
from profiler.study.corpus.messages import read_messages
from profiler.study.correlation.categories import WordLists, list_features, read_lexicon
from profiler.study.correlation.differential import correlate
from profiler.study.correlation.examples import find_examples
from profiler.study.correlation.features import min_authors, ngram_features
from profiler.study.correlation.figures import distinct, prune
from profiler.study.correlation.settings import Settings


def significant(study, outcome):
    findings = (one for one in study.findings() if one.significant and one.outcome == outcome)
    return {one.feature: one.goes_with for one in findings}


def test_planted_words_are_found_for_each_kind_of_outcome(planted):
    study = correlate(planted.messages, planted.authors, ["age", "OWL", "region"], "age,owl")
    assert significant(study, "age") == dict.fromkeys(planted.garden, "high") | dict.fromkeys(
        planted.school, "low"
    )
    owls = significant(study, "owl")
    assert owls["ice cream"] == "y"
    assert all("ice" in ngram or "cream" in ngram for ngram in owls)
    assert significant(study, "region=north") == {"snow": "north"}


@pytest.mark.parametrize("anscombe", [True, False])
def test_the_whole_analysis_equals_one_done_by_hand_in_statsmodels(planted, anscombe):
    table = pd.DataFrame(planted.authors).set_index("author")
    table.loc[["a3", "a4"], "region"] = None
    study = correlate(
        planted.messages, table, "age", ["owl", "region"], Settings(anscombe=anscombe)
    )
    found = {one.feature: one for one in study.findings()}
    text = pd.DataFrame(planted.messages).groupby(0)[1].agg(" ".join)
    for feature in ("rose", "ice cream", "snow"):
        share = text.str.count(feature) / text.str.split().str.len()
        data = table.assign(x=2 * np.sqrt(share + 3 / 8) if anscombe else share).dropna()
        data = data.assign(x=zscore(data.x), age=zscore(data.age))
        fit = smf.ols("age ~ x + C(owl) + C(region)", data).fit()
        ours = found[feature]
        assert ours.n == 158
        assert [ours.beta, ours.p, ours.ci_low, ours.ci_high] == pytest.approx(
            [fit.params.x, fit.pvalues.x, *fit.conf_int().loc["x"]], rel=1e-8, abs=0
        )


def test_coefficients_agree_with_dlatks(shared):
    blogs = shared / "blogs"
    messages = (one for one in read_messages(blogs / "messages.csv.gz") if int(one.author) <= 500)
    settings = Settings(ngrams=1, min_share=0.05, min_words=500, anscombe=False)
    study = correlate(messages, blogs / "authors.csv", "age", "gender", settings)
    theirs = pd.read_csv(blogs / "dlatk_age_betas.csv", keep_default_na=False)
    both = pd.DataFrame(study.findings()).merge(theirs, on="feature")
    assert len(both) > 540
    assert both.beta_x.corr(both.beta_y) > 0.99


def test_a_phrase_needs_two_bits_of_mutual_information_for_each_word():
    # Among N tokens, a pair of words that each occur once has log2(N) bits.
    for tokens, kept in [(16, True), (15, False)]:
        corpus = read_corpus([("x", "ice cream"), *[("x", "and")] * (tokens - 2)])
        assert ("ice cream" in ngram_features(corpus, Settings()).names) is kept
    assert "ice cream" in ngram_features(corpus, Settings(pmi=False)).names


def test_the_minimum_share_is_inclusive():
    assert [min_authors(share, 100) for share in (0, 0.07, 0.071)] == [1, 7, 8]


def test_a_missing_value_drops_an_author_for_that_outcome_alone(planted):
    authors = planted.authors | {"age": ["", "NA", *planted.authors["age"][2:]]}
    messages = [*planted.messages[11:], ("stranger", "hello")]
    study = correlate(messages, authors, ["age", "owl"])
    assert [len(result.design.rows) for result in study.results] == [158, 159]
    assert study.notes == [
        'Left out 1 author with messages but no row in the table: "stranger".',
        "Left out 1 author with under 100 words.",
        "age: Left out 1 author with missing values (age 1).",
    ]


def test_constant_and_collinear_columns_are_named(planted):
    ages = planted.authors["age"]
    authors = planted.authors | {"born": [2000 - age for age in ages], "wave": [1] * len(ages)}
    study = correlate(planted.messages, authors, "owl", ["age", "born", "wave"])
    assert "born is collinear with age" in study.notes[0]
    assert "wave is constant" in study.notes[1]
    plain = correlate(planted.messages, authors, "owl", "age")
    np.testing.assert_array_equal(study.results[0].coefficients.p, plain.results[0].coefficients.p)
    with pytest.raises(UserError, match="age is collinear with born"):
        correlate(planted.messages, authors, "age", "born")
    with pytest.raises(UserError, match="wave is constant"):
        correlate(planted.messages, authors, "wave")


def test_features_that_cannot_be_tested_are_named_and_not_counted():
    names = list("abcdefgh")
    authors = {"author": names, "y": [1, 5, 2, 8, 3, 9, 4, 4], "side": ["l", "r"] * 4}
    texts = (
        f"always {side} {'up' if y > 3 else 'down'}"
        for _, y, side in zip(*authors.values(), strict=True)
    )
    study = correlate(
        zip(names, texts, strict=True), authors, "y", "side", Settings(ngrams=1, min_words=0)
    )
    assert study.notes == [
        'y: Left out 1 feature as constant: "always".',
        'y: Left out 2 features as collinear with the controls: "l", "r".',
    ]
    assert [one.p_corrected for one in study.findings()] == [2 * one.p for one in study.findings()]


@pytest.mark.parametrize("known", [0, 1, 2])
def test_too_few_authors_is_an_error(planted, known):
    authors = planted.authors | {"iq": [*range(known), *[""] * (159 - known), 100]}
    with pytest.raises(UserError, match="too few"):
        correlate(planted.messages[:-12], authors, "iq", "owl")


def test_a_category_sums_its_words_phrases_and_wildcards_once_each():
    corpus = read_corpus([("x", "Happy happily unhappy, cheer up *"), ("y", "sad")])
    weights = {"joy": {"happ*": 1, "happy": 3, "cheer up": 0.5, "cheer u*": 9}, "star": {"*": 1}}
    features = list_features(corpus, WordLists("category", "a list", weights))
    np.testing.assert_allclose(features.values.toarray(), [[4.5 / 7, 1 / 7], [0, 0]])
    assert list(features.members["category:joy"]) == ["happy", "happily", "cheer up"]


def test_a_lexicon_is_a_table_or_a_dic_file(planted, write_table):
    Path("l.dic").write_text("%\n1\tgarden\n%\nros*\t1\nlawn\t1\n")
    write_table("l.csv", ["Term", "Category"], [("ros*", "garden"), ("lawn", "garden")])
    for path in ("l.dic", "l.csv"):
        lists = [read_lexicon(path)]
        study = correlate(
            planted.messages, planted.authors, "age", (), Settings(ngrams=0), word_lists=lists
        )
        assert significant(study, "age") == {"category:garden": "high"}


def test_the_markers_give_both_poles_of_each_trait():
    poles = read_lexicon("markers").weights
    assert len(poles) == 10
    assert "talkative" in poles["extraversion_high"]
    assert "shy" in poles["extraversion_low"]


def test_pruning_follows_the_papers_example():
    frequency = {"the": 50, "day": 9, "beautiful": 2, "night": 8}
    ngrams = ["day", "beautiful day", "the day", "beautiful", "the night"]
    assert list(prune(ngrams, frequency)) == ["day", "beautiful day", "the night"]


def test_a_topic_that_repeats_a_stronger_one_is_not_shown():
    assert list(distinct({"1": "abcdef", "2": "abuvwx", "3": "amnopq"})) == ["1", "3"]


def test_examples_use_the_feature_and_come_from_different_authors(planted):
    messages = [*planted.messages, ("a0", "nice creamery"), ("stranger", "ice cream")]
    study = correlate(messages, planted.authors, "owl")
    examples = find_examples(study, messages, ["Ice_Cream"], count=500)["ice cream"]
    users = {author for author, text in planted.messages if "ice cream" in text}
    assert Counter(one.author for one in examples) == Counter(users)
    assert {one.match for one in examples} == {"ice cream"}
    forwards, backwards = (
        find_examples(study, order, ["rose"]) for order in (messages, messages[::-1])
    )
    assert forwards == backwards
    assert len(forwards["rose"]) == 5


def test_findings_come_significant_first_and_strongest_first(planted):
    findings = list(islice(correlate(planted.messages, planted.authors, "age").findings(), 13))
    sizes = [abs(one.beta) for one in findings[:12]]
    assert sizes == sorted(sizes, reverse=True)
    assert not findings[12].significant
    assert math.isnan(findings[12].p_saddlepoint)


def test_two_lexicons_are_both_credited_and_cannot_share_a_name(planted):
    garden, school = (
        WordLists("category", f"{word}.csv", {word: {word: 1}}) for word in ("rose", "exam")
    )
    study = correlate(planted.messages, planted.authors, "age", word_lists=[garden, school])
    assert study.sources == {"category": "rose.csv and exam.csv"}
    with pytest.raises(UserError, match="category:rose"):
        correlate(planted.messages, planted.authors, "age", word_lists=[garden, garden])


def test_one_feature_needs_no_list(planted):
    study = correlate(planted.messages, planted.authors, "age")
    assert list(find_examples(study, planted.messages, "rose")) == ["rose"]


def test_an_outcome_made_constant_by_missing_values_says_so(planted):
    with pytest.raises(UserError, match=r"constant.*80 authors with missing values"):
        correlate(planted.messages, planted.authors | {"test": ["+", "-"] * 80}, "test")
