"""What a language model is asked about a passage, and what is accepted as its answer."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from lexicon.passages import MaskedPassage
from lexicon.statements import CODINGS, Coding, Statement
from lexicon.traits import FACETS, KINDS
from lexicon.wordlists import DATA

#: A model's own probabilities are not to be had from every server, so a statement's confidence
#: comes from its strength. The figures are a convention.
CONFIDENCE = {1: 0.7, 2: 1.0}

_KINDS = {kind[0]: kind for kind in KINDS}
_CODES = {one: FACETS[one.facet].code + "+-"[one.sign < 0] for one in CODINGS}
_CODINGS = {code: coding for coding, code in _CODES.items()}
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


class AnswerError(Exception):
    """An answer that says nothing about its passage. The message completes "The answer …"."""


class Code(NamedTuple):
    """A statement's coding, which is written as in the codebook.

    >>> Code.of("h2 com+ tem-").facets
    (Coding(facet='compassion', pole='high'), Coding(facet='temper', pole='low'))
    """

    kind: str
    strength: int
    facets: tuple[Coding, ...]

    def __str__(self) -> str:
        return " ".join([f"{self.kind[0]}{self.strength}", *(_CODES[one] for one in self.facets)])

    @classmethod
    def of(cls, text: str) -> "Code":
        head, *facets = text.split()
        return cls(_KINDS[head[0]], int(head[1]), tuple(_CODINGS[one] for one in facets))

    def statement(self, text: str, span: tuple[int, int]) -> Statement:
        start, end = span
        return Statement(text[start:end], start, self.kind, self.facets, CONFIDENCE[self.strength])


#: The codes of a passage's statements, by their sentences' numbers.
Answer = Mapping[int, Code]


@cache
def system_prompt() -> str:
    parts = ("codebook.md", "instructions.md")
    return "\n".join((DATA / name).read_text(encoding="utf-8") for name in parts)


def messages(passage: str, fault: AnswerError | None = None) -> list[dict[str, str]]:
    """After a fault the prompt differs, since the same prompt would get the same answer."""
    reminder = f"\nYour last answer {fault}. Give only the JSON object, on one line."
    return [
        {"role": "system", "content": system_prompt() + (reminder if fault else "")},
        {"role": "user", "content": passage},
    ]


def answer_schema(sentences: int) -> dict[str, Any]:
    """It leaves no room for free text."""
    facet = {"type": "string", "enum": list(_CODINGS)}
    statement = _object(
        sentence={"type": "integer", "enum": list(range(1, sentences + 1))},
        kind={"type": "string", "enum": list(_KINDS)},
        strength={"type": "integer", "enum": list(CONFIDENCE)},
        facets={"type": "array", "items": facet, "minItems": 1, "maxItems": 3},
    )
    return _object(statements={"type": "array", "items": statement, "maxItems": sentences})


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def parse_answer(content: str, sentences: int) -> Answer:
    """All of it or none: a model that gets one entry wrong may have miscounted the others."""
    content = content.rpartition("</think>")[2].strip()
    try:
        answer = json.loads(fenced[1] if (fenced := _FENCED.fullmatch(content)) else content)
    except (ValueError, RecursionError):
        raise AnswerError("was not JSON") from None
    match answer:
        case {"statements": [*entries], **others} if not others:
            codes: dict[int, Code] = {}
            for number, code in (_entry(entry, sentences) for entry in entries):
                first = codes.get(number, code)
                codes[number] = first._replace(facets=_distinct(first.facets + code.facets))
            return dict(sorted(codes.items()))
    raise AnswerError('was not an object with the one list "statements"')


def _entry(entry: object, sentences: int) -> tuple[int, Code]:
    match entry:
        case {"sentence": number, "kind": kind, "strength": strength, "facets": [_, *_] as facets}:
            if type(number) is not int or not 1 <= number <= sentences:
                raise AnswerError("named a sentence that the passage does not have")
            with suppress(KeyError, TypeError):
                if type(strength) is int and strength in CONFIDENCE:
                    return number, Code(_KINDS[kind], strength, tuple(_CODINGS[f] for f in facets))
            raise AnswerError("had a code that the codebook does not have")
    raise AnswerError("lacked a statement's sentence, kind, strength or facets")


def _distinct(codings: Iterable[Coding]) -> tuple[Coding, ...]:
    first: dict[str, Coding] = {}
    for coding in codings:
        first.setdefault(coding.facet, coding)
    return tuple(first.values())


def statements_in(text: str, passage: MaskedPassage, answer: Answer) -> list[Statement]:
    """Each is a slice of the text itself, whatever the model wrote."""
    return [code.statement(text, passage.spans[number - 1]) for number, code in answer.items()]
