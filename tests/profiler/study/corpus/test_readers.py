import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from crawler.corpus.pages import Page, save_page
from crawler.corpus.people import save_person
from crawler.errors import UserError
from crawler.people import Person
from profiler.database import Database
from profiler.study.corpus.authors import read_authors
from profiler.study.corpus.messages import read_messages
from profiler.study.correlation.categories import read_lexicon

PAIRS = [("1", "one, two"), ("2", "three"), ("1", "four")]


def column(*cells, **options):
    names = [str(number) for number in range(len(cells))]
    return read_authors({"author": names, "x": cells}).variable("X", names, **options)


def test_a_table_is_read_under_its_usual_headers(write_table):
    rows = [(number, *pair) for number, pair in enumerate(PAIRS)]
    path = write_table("m.csv", ["ID", "User ID", "Message"], rows, delimiter=";")
    assert list(read_messages(path)) == PAIRS


def test_an_id_that_may_be_the_messages_own_is_not_taken_for_the_author(write_table):
    path = write_table("m.csv", ["id", "member_id", "text"], [(1, 7, "one")])
    with pytest.raises(UserError, match=r'"author".*member_id'):
        list(read_messages(path))


def test_memory_is_read_like_a_file():
    frame = pd.DataFrame({"user_id": [1, 2, 1], "Text": [text for _, text in PAIRS]})
    for source in (frame, frame.set_index("user_id"), iter(PAIRS)):
        assert list(read_messages(source)) == PAIRS
    with pytest.raises(UserError, match="not a pair"):
        list(read_messages(["no"]))


@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_a_list_of_messages_in_memory_is_read_whole(kind):
    texts = [f"message {number}" for number in range(1500)]
    for source in (pd.DataFrame({"id": [1], "text": [kind(texts)]}), [(1, kind(texts))]):
        assert [text for _, text in read_messages(source)] == texts


def test_json_that_someone_pasted_into_a_message_is_text(write_table):
    path = write_table("m.csv", ["author", "text"], [("a", '[{"key": 1}]')])
    assert list(read_messages(path)) == [("a", '[{"key": 1}]')]


def test_feeds_are_read_gzipped_with_long_lines_and_broken_emoji():
    feeds = [{"id": 1, "text": ["word " * 1_000_000, "cut \ud83d"]}, {"id": 2, "text": "[one]"}]
    with gzip.open("feeds.ndjson.gz", "wt") as stream:
        stream.writelines(f"{json.dumps(feed)}\n\n" for feed in feeds)
    long, *rest = read_messages("feeds.ndjson.gz")
    assert len(long.text.split()) == 1_000_000
    assert rest == [("1", "cut "), ("2", "[one]")]


@pytest.mark.parametrize("line", ["[1]", "{", '{"id": 2}', '{"id": 2, "text": [{"a": 1}]}'])
def test_a_bad_feed_is_named_by_its_line(line):
    Path("feeds.ndjson").write_text(f'{{"id": 1, "text": []}}\n{line}\n')
    with pytest.raises(UserError, match="line 2"):
        list(read_messages("feeds.ndjson"))


def test_a_databases_people_join_by_id_name_or_alias_and_namesakes_stay_apart(write_table):
    people = [
        Person("George Clinton", "Q1"),
        Person("George Clinton", "Q2"),
        Person("Mark Twain", aliases=("Samuel Clemens",)),
    ]
    with Database("p.db", create=True) as db:
        for person in people:
            stored = save_person(db, person)
            save_page(db, stored, Page("a.txt", "First.\n\nSecond.", "file"))
            save_page(db, stored, Page("b.txt", "A list.", "file", biography=False))
    messages = list(read_messages("p.db"))
    assert [text for _, text in messages] == ["First.", "Second."] * 3
    authors = [author for author, _ in messages[::2]]
    assert authors == ["George Clinton (Q1)", "George Clinton (Q2)", "Mark Twain"]
    rows = [("George Clinton", "Q2", "intj-a"), ("samuel clemens", "", "ENTP")]
    table = read_authors(write_table("labels.csv", ["name", "id", "mbti"], rows))
    extraversion = table.variable("Extraversion", authors)
    assert extraversion.levels == ("low", "high")
    np.testing.assert_array_equal(extraversion.values, [np.nan, 0, 1])


def test_labels_give_traits_and_a_bad_one_troubles_no_other_column():
    table = read_authors({"user": ["a", "b"], "MBTI": ["ENFP", "ISTJ"], "age": [1, 2]})
    assert table.variable("conscientiousness", ["b", "a"]).values.tolist() == [1, 0]
    table = read_authors({"user": ["a", "b"], "MBTI": ["ENFP", "INTX"], "age": [1, 2]})
    assert table.variable("age", ["a"]).known.all()
    with pytest.raises(UserError, match="INTX"):
        table.variable("intellect", ["a"])


def test_an_empty_feed_keeps_its_author():
    Path("feeds.ndjson").write_text('{"id": 1, "text": []}')
    assert list(read_messages("feeds.ndjson")) == [("1", "")]


def test_a_row_without_an_id_joins_neither_of_two_namesakes():
    with Database("p.db", create=True) as db:
        for identity in ("Q1", "Q2"):
            person = save_person(db, Person("George Clinton", identity))
            save_page(db, person, Page("a.txt", "Text.", "file"))
    authors = [author for author, _ in read_messages("p.db")]
    with pytest.raises(UserError, match=r"George Clinton \(Q1\)"):
        read_authors({"name": ["George Clinton"], "age": [1]}).join(authors)


def test_an_alias_that_two_people_share_joins_neither():
    with Database("p.db", create=True) as db:
        for name in ("Pliny the Elder", "Pliny the Younger"):
            person = save_person(db, Person(name, aliases=("Pliny",)))
            save_page(db, person, Page("a.txt", "Text.", "file"))
    authors = [author for author, _ in read_messages("p.db")]
    join = read_authors({"name": ["Pliny", "pliny the elder"]}).join(authors)
    assert (join.matched, join.without_messages) == (["Pliny the Elder"], ["Pliny"])


def test_authors_join_despite_spelling_and_the_rest_are_shown():
    table = read_authors({"author": ["1.0", "E\u0301mile Zola", "Jane Austin"], "age": [1, 2, 3]})
    authors = ["émile zola", "1", "Jane Austen"]
    np.testing.assert_array_equal(table.variable("age", authors).values, [2, 1, np.nan])
    no_row, no_messages = table.join(authors).notes()
    assert '"Jane Austen" (is it "Jane Austin"?)' in no_row
    assert "1 author with a row but no messages" in no_messages


def test_one_authors_spellings_are_one_author():
    assert {one.author for one in read_messages([("Ab", "x"), ("aB", "y")])} == {"Ab"}


def test_a_lexicons_category_is_one_however_it_is_spelled(write_table):
    path = write_table("l.csv", ["term", "category"], [("glad", "Joy"), ("merry", "joy")])
    assert read_lexicon(path).weights == {"Joy": {"glad": 1, "merry": 1}}


def test_repeated_rows_must_agree():
    table = read_authors({"author": ["a", "A"], "age": [30, 30], "mood": [1, 2]})
    assert table.variable("age", ["a"]).values == [30]
    with pytest.raises(UserError, match=r"line 2.*another mood on line 1"):
        table.variable("mood", ["a"])


def test_an_unknown_column_lists_those_that_exist():
    with pytest.raises(UserError, match=r'no column "agee"\. They have: age, birth_year'):
        read_authors({"author": ["a"], "Age": [1], "Birth Year": [2]}).variable("agee", ["a"])


@pytest.mark.parametrize(
    ("cells", "kind", "values", "levels"),
    [
        (["1", "2.5", "NA", "4"], "numeric", [1, 2.5, np.nan, 4], ()),
        (["0,567", "1,234", "-2"], "numeric", [0.567, 1.234, -2], ()),
        (["Y", "n", "yes", "Y", ""], "binary", [1, 0, 1, 1, np.nan], ("n", "Y")),
        (["high", "low"], "binary", [1, 0], ("low", "high")),
        ([True, False, None], "binary", [1, 0, np.nan], ("False", "True")),
        (["male", "Female", "MALE.", "male"], "binary", [1, 0, 1, 1], ("Female", "male")),
        (["10", "2", "2.0"], "binary", [1, 0, 0], ("2", "10")),
        (["mild", "None", "NA", "bad"], "categorical", [1, 2, np.nan, 0], ("bad", "mild", "None")),
        (["y", "None", "n"], "binary", [1, np.nan, 0], ("n", "y")),
        (["1", "None", "2", "3"], "numeric", [1, np.nan, 2, 3], ()),
        (["c", "a", "b"], "categorical", [2, 0, 1], ("a", "b", "c")),
    ],
)
def test_a_columns_kind_follows_from_its_values(cells, kind, values, levels):
    variable = column(*cells)
    assert (variable.kind, variable.levels) == (kind, levels)
    np.testing.assert_array_equal(variable.values, values)


def test_numbers_can_be_codes():
    assert column("1", "2", "3", categorical=True).kind == "categorical"


@pytest.mark.parametrize("odd", ["twenty", "1,234"])
def test_a_slip_among_numbers_is_an_error_and_not_a_category(odd):
    with pytest.raises(UserError, match=f'line 3: x "{odd}"'):
        column("1", "2", odd, "4")


def test_bytes_and_half_an_emoji_in_memory_are_read_as_text():
    messages = read_messages([(b"a", "café\n".encode()), ("b", "cut short \ud83d")])
    assert list(messages) == [("a", "café"), ("b", "cut short ")]


@pytest.mark.parametrize("index", ["author", ["wave", "author"]])
@pytest.mark.parametrize("drop", [True, False])
def test_a_frames_index_may_name_the_authors(index, drop):
    frame = pd.DataFrame({"author": ["a", "b"], "wave": [1, 1], "id": [7, 8]})
    assert read_authors(frame.set_index(index, drop=drop)).names == ["a", "b"]


def test_what_is_no_table_is_refused():
    with pytest.raises(UserError, match="a data frame or a dictionary"):
        read_authors([{"author": "a", "age": 30}])
