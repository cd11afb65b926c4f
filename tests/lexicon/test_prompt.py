import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicon.prompt import AnswerError, Code, parse_answer, system_prompt
from lexicon.traits import FACETS, KINDS

ENTRY = {"sentence": 2, "kind": "h", "strength": 1, "facets": ["com+", "tem-"]}


def answer(*entries):
    return json.dumps({"statements": entries})


def test_the_codebook_has_the_codes_that_are_accepted():
    rows = [f"| {name} | `{facet.code}` |" for name, facet in FACETS.items()]
    rows += [f"| {kind} | `{kind[0]}` |" for kind in KINDS]
    assert [row for row in rows if row not in system_prompt()] == []
    assert parse_answer(next(x for x in system_prompt().splitlines() if x.startswith("{")), 4)


@pytest.mark.parametrize("frame", ["%s", "```json\n%s\n```", "<think>{so}</think>\n%s\n"])
def test_an_answer_is_read_in_the_frames_that_models_put_around_it(frame):
    assert parse_answer(frame % answer(ENTRY), 2) == {2: Code.of("h1 com+ tem-")}


def test_a_sentence_that_is_listed_twice_is_one_statement():
    again = ENTRY | {"facets": ["com-", "soc+"]}
    assert str(parse_answer(answer(ENTRY, again), 2)[2]) == "h1 com+ tem- soc+"


@pytest.mark.parametrize(
    "content",
    [
        *["", "null", "[]", "{}", '{"statements": null}', '{"statements": ""}', "[" * 100_000],
        'I cannot say. {"statements": []}',
        '{"statements": [], "error": "I cannot say."}',
        answer(ENTRY)[:-2],
        *(answer(ENTRY, ENTRY | {"sentence": bad}) for bad in (0, 3, True, "She was kind.")),
        *(answer(ENTRY | {"facets": bad}) for bad in ([], ["com"], [["com+"]], "com+")),
        answer(ENTRY | {"kind": "x"}),
        answer(ENTRY | {"strength": 3}),
    ],
    ids=lambda content: content[:90],
)
def test_anything_else_is_no_answer(content):
    with pytest.raises(AnswerError):
        parse_answer(content, 2)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | st.sampled_from(["d", "soc+"]),
    st.lists,
    max_leaves=3,
)


@given(st.dictionaries(st.sampled_from(list(ENTRY)), VALUES))
def test_whatever_is_accepted_can_be_stored(changes):
    with suppress(AnswerError):
        [(number, code)] = parse_answer(answer(ENTRY | changes), 2).items()
        assert number in (1, 2)
        assert Code.of(str(code)) == code
