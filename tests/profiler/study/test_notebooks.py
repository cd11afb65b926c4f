import pandas as pd
import pytest

from profiler import study

LEXICON = pd.DataFrame(
    {"term": ["rose", "tul*", "exam"], "category": ["garden", "garden", "school"]}
)


@pytest.fixture(scope="module")
def results(planted):
    messages = pd.DataFrame(planted.messages[:480], columns=["author", "text"])
    authors = pd.DataFrame(planted.authors)
    topics = study.fit_topics(messages, study.TopicSettings(topics=2, iterations=5))
    lists = [study.read_lexicon(LEXICON), study.read_topics(topics.table.to_frame())]
    found = study.correlate(messages, authors, "age", word_lists=lists)
    fitted = study.fit(messages, authors, "owl", folds=2)
    genders = pd.DataFrame({"author": ["a", "b"], "gender": ["female", "male"]})
    return {
        "ngrams": study.count_ngrams(messages, [1]),
        "topics": topics,
        "lexicon": lists[0],
        "categories": study.count_categories(messages, LEXICON),
        "study": found,
        "correlations": found.results[0],
        "fit": fitted,
        "predictions": fitted.model.predict(messages),
        "audit": fitted.model.audit(messages, authors, "region"),
        "crank": study.crank(genders, genders),
    }


@pytest.mark.parametrize(
    ("name", "column", "value"),
    [
        ("ngrams", "ngram", "rose"),
        ("topics", "author", "a39"),
        ("lexicon", "term", "tul*"),
        ("categories", "author", "a39"),
        ("study", "feature", "category:garden"),
        ("correlations", "feature", "topic:2"),
        ("fit", "figure", "auc"),
        ("predictions", "author", "a39"),
        ("audit", "group", "north"),
        ("crank", "f1", 1),
    ],
)
def test_a_result_is_brief_and_becomes_a_data_frame(results, name, column, value):
    assert value in results[name].to_frame()[column].tolist()
    assert len(repr(results[name])) < 400
