"""From texts to statements, asking the model only what it has not answered before."""

import dataclasses
import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from crawler.errors import UserError
from crawler.people import Person
from crawler.processes import batches
from lexicon.passages import MaskedPassage, masked_passages
from lexicon.prompt import Answer, AnswerError, answer_schema, statements_in, system_prompt
from lexicon.statements import Statement
from profiler.analysis.finders import subject_key, subject_of
from profiler.analysis.llm.answers import KeptAnswer, keep_answer, kept_answer
from profiler.database import Database
from profiler.parallel import parallel_map
from profiler.progress import abridged, counted, say, track
from profiler.selection import Span

if TYPE_CHECKING:
    from profiler.analysis.llm.server import ChatServer

_MOST_CONCURRENT = 64
_NAMED_FAULTS = 10
_BATCH_CHARACTERS = 1_500_000
_CHARACTERS_PER_TOKEN, _PROBE_TOKENS = 3.5, 3700
#: An answer's frame and each of its statements, with one for every ten sentences.
_FRAME_TOKENS, _TOKENS_PER_SENTENCE = 10, 3

#: A text, whom it is about, and the stretches of it that count.
SelectedText = tuple[str, Person, Sequence[Span]]


class Reading(NamedTuple):
    """What was made of one text."""

    person: Person
    statements: list[Statement]
    #: The first sentence of each passage that got no usable answer, and why it got none.
    unread: list[tuple[str, AnswerError]]


def _setting(name: str, default: str = "") -> str:
    return os.environ.get(f"PROFILER_LLM_{name}", "").strip() or default


def _number(name: str, default: int) -> int:
    text = _setting(name, str(default))
    if not (text.isdecimal() and len(text) < 7 and int(text)):
        raise UserError(f'PROFILER_LLM_{name} is "{text}". Set it to a whole number, 1 or more.')
    return int(text)


@dataclass(frozen=True)
class LanguageModel:
    """A model behind an OpenAI-compatible server, as the `reader` of statements.

    What is not given comes from ``$PROFILER_LLM_MODEL``, ``_URL``, ``_CONCURRENCY`` and
    ``_TIMEOUT``. The key is read from ``$PROFILER_LLM_KEY`` when it is needed, and is never held.
    """

    model: str = dataclasses.field(default_factory=lambda: _setting("MODEL"))
    url: str = dataclasses.field(default_factory=lambda: _setting("URL"), repr=False)
    #: The most requests at once.
    concurrency: int = dataclasses.field(default_factory=lambda: _number("CONCURRENCY", 4))
    #: The seconds that one answer may take.
    timeout: float = dataclasses.field(default_factory=lambda: _number("TIMEOUT", 600))

    field: ClassVar[str] = "statements"
    cost: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if not self.model:
            raise UserError(
                "Set PROFILER_LLM_MODEL to your language model's name, and PROFILER_LLM_URL to its "
                "server's address, such as http://localhost:11434/v1."
            )
        if not 1 <= self.concurrency <= _MOST_CONCURRENT:
            raise UserError(f"PROFILER_LLM_CONCURRENCY must be from 1 to {_MOST_CONCURRENT}.")

    @property
    def name(self) -> str:
        return f"llm {self.model}"

    @cached_property
    def fingerprint(self) -> str:
        return _digest(system_prompt(), answer_schema(1))[:12]

    @property
    def wording(self) -> str:
        return (
            f"the language model {self.model} (it was given the codebook and numbered sentences "
            "with names, years and gendered words masked, and answered only with sentence numbers "
            f"and codes; prompt fingerprint {self.fingerprint})"
        )

    def version(self, person: Person) -> str:
        return f"{self.fingerprint} {subject_key(person)}"

    def find(self, pages: Sequence[tuple[str, Person]]) -> list[list[Statement]]:
        readings = self.read([(text, person, [(0, len(text))]) for text, person in pages])
        if failure := unread_error(readings):
            raise failure
        return [reading.statements for reading in readings]

    def read(self, texts: Sequence[SelectedText], db: Database | None = None) -> list[Reading]:
        """Read the sentences within each text's spans. With `db`, answers are kept there."""
        masked = parallel_map(_plans, batches(texts, lambda one: len(one[0]), _BATCH_CHARACTERS))
        plans = list(track(chain.from_iterable(masked), "Masking texts", len(texts)))
        people: dict[str, set[int]] = defaultdict(set)
        for (_, person, _), plan in zip(texts, plans, strict=True):
            for passage in plan:
                people[passage.text].add(person.id)
        distinct = {passage.text: passage for plan in plans for passage in plan}
        outcomes = dict(self.outcomes(list(distinct.values()), db, people))
        readings = []
        for (text, person, _), plan in zip(texts, plans, strict=True):
            readings.append(reading := Reading(person, [], []))
            for passage in plan:
                if isinstance(outcome := outcomes[passage.text], AnswerError):
                    reading.unread.append((text[slice(*passage.spans[0])], outcome))
                else:
                    reading.statements.extend(statements_in(text, passage, outcome))
        return readings

    def outcomes(
        self,
        passages: Sequence[MaskedPassage],
        db: Database | None = None,
        people: Mapping[str, set[int]] | None = None,
    ) -> Iterator[tuple[str, Answer | AnswerError]]:
        """Each passage's text with its answer, in any order. `people` says whose each text is."""
        people = people or {}
        new, served_by = [], set()
        for passage in passages:
            if db and (kept := kept_answer(db, self._request(passage), people[passage.text])):
                served_by.add(kept.served_by)
                yield passage.text, kept.answer
            else:
                new.append(passage)
        self._refuse_mixing(served_by)
        if not new:
            return
        say(self._estimate(new, len(passages) - len(new)))
        with closing(self._server()) as server:
            model = server.probe()
            self._refuse_mixing(served_by | {model})
            for index, outcome in track(server.answers(new), "Passages read", len(new)):
                passage = new[index]
                if db and not isinstance(outcome, AnswerError):
                    kept = KeptAnswer(outcome, model)
                    keep_answer(db, self._request(passage), people[passage.text], kept)
                yield passage.text, outcome

    def _server(self) -> "ChatServer":
        # A run whose answers are all kept does not wait for the client to load.
        from profiler.analysis.llm.server import ChatServer

        return ChatServer(self.url, self.model, self.concurrency, self.timeout)

    def _request(self, passage: MaskedPassage) -> str:
        return _digest(self.model, self.fingerprint, passage.text)

    def _refuse_mixing(self, served_by: set[str]) -> None:
        """Some servers answer to any name, and some move a name to a newer model."""
        if len(names := sorted(served_by - {""})) > 1:
            raise UserError(
                f'The name "{self.model}" has stood for both {" and ".join(names)}, whose readings '
                "would be mixed. Go back to the first, or set PROFILER_LLM_MODEL to the exact name "
                "of one, which then reads everything."
            )

    def _estimate(self, passages: Sequence[MaskedPassage], kept: int) -> str:
        sent = sum(len(system_prompt()) + len(one.text) for one in passages) / _CHARACTERS_PER_TOKEN
        answered = sum(_FRAME_TOKENS + _TOKENS_PER_SENTENCE * len(one.spans) for one in passages)
        saved = f" ({kept:,} more are answered already)" if kept else ""
        return (
            f"Asking {self.model} about {counted(len(passages), 'passage')}{saved}: "
            f"{len(passages) + 1:,} requests, with about {_rounded(sent + _PROBE_TOKENS):,} "
            f"tokens in and {_rounded(answered):,} out."
        )


def unread_error(readings: Sequence[Reading]) -> UserError | None:
    lines = [
        f'  {one.person.name or "The text"}, from "{" ".join(sentence.split()[:8])[:80]}…": '
        f"the answer {fault}."
        for one in readings
        for sentence, fault in one.unread
    ]
    if not lines:
        return None
    people = {one.person for one in readings if one.unread}
    heading = (
        f"{counted(len(lines), 'passage')} got no usable answer, so "
        f"{counted(len(people), 'person has', 'people have')} no result. Run again to retry."
    )
    return UserError("\n".join([heading, *abridged(lines, _NAMED_FAULTS, "  …")]))


def _plans(texts: list[SelectedText]) -> list[list[MaskedPassage]]:
    return [masked_passages(text, subject_of(person), spans) for text, person, spans in texts]


def _rounded(number: float) -> int:
    """To two figures."""
    return int(float(f"{number:.2g}"))


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
