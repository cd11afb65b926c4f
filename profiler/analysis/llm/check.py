"""Whether a language model codes a short set of passages as well as the shipped reader does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crawler.people import Person
from lexicon.prompt import Code
from lexicon.statements import Coding, Statement
from profiler.analysis.finders import READER
from profiler.analysis.llm.reader import LanguageModel
from profiler.stats.intervals import Array, Estimate, bootstrap, proportion


class CodedText(NamedTuple):
    text: str
    person: Person
    #: By each sentence's offset. A sentence that is no statement has none.
    facets: dict[int, tuple[Coding, ...]]


@dataclass(frozen=True)
class ReaderAgreement:
    """How far one reader's statements are those of the set."""

    reader: str
    precision: Estimate
    recall: Estimate
    f1: Estimate
    #: A statement counts only where it has one of the right traits, at the right pole.
    f1_with_pole: Estimate


@dataclass(frozen=True)
class ReaderCheck:
    passages: int
    sentences: int
    statements: int
    #: Why each passage that got no usable answer did not. The model's figures leave those out.
    unread: Sequence[str]
    model: ReaderAgreement
    shipped: ReaderAgreement
    #: Of calling every sentence a statement, with the commonest trait and pole.
    baseline: ReaderAgreement
    #: Every passage was answered, and `f1_with_pole` is at least the shipped reader's.
    passed: bool


def check_llm(reader: LanguageModel | None = None) -> ReaderCheck:
    """Nothing is cached, so that each check tests the server as it is now."""
    reader, texts = reader or LanguageModel(), list(coded_texts())
    readings = reader.read([(one.text, one.person, [(0, len(one.text))]) for one in texts])
    unread = [f"The answer {fault}." for reading in readings for _, fault in reading.unread]
    pairs = zip(texts, readings, strict=True)
    model = _agreement(reader.name, [(one, got.statements) for one, got in pairs if not got.unread])
    found = READER.find([(one.text, one.person) for one in texts])
    shipped = _agreement(READER.name, list(zip(texts, found, strict=True)))
    coded = [facets for one in texts for facets in one.facets.values()]
    main = [facets[0] for facets in coded if facets]
    poles = [(one.trait, one.pole) for one in main]
    guess = (max(main, key=lambda one: poles.count((one.trait, one.pole))),)
    guessed = [(one, [Statement("", offset, "", guess) for offset in one.facets]) for one in texts]
    return ReaderCheck(
        passages=len(texts),
        sentences=len(coded),
        statements=len(main),
        unread=unread,
        model=model,
        shipped=shipped,
        baseline=_agreement("every sentence", guessed),
        passed=not unread and model.f1_with_pole.value >= shipped.f1_with_pole.value,
    )


def coded_texts() -> Iterator[CodedText]:
    _, *blocks = Path(__file__).with_name("check.txt").read_text(encoding="utf-8").split("\n\n")
    for block in blocks:
        (name, gender), *lines = (line.split(" | ") for line in block.splitlines())
        text, facets = "", {}
        for code, sentence in lines:
            facets[len(text)] = () if code == "-" else Code.of(code).facets
            text += f"{sentence} "
        yield CodedText(text, Person(name, gender=gender), facets)


def _agreement(name: str, read: Sequence[tuple[CodedText, list[Statement]]]) -> ReaderAgreement:
    rows = []
    for text, statements in read:
        by_offset = {one.offset: one.facets for one in statements}
        for offset, facets in text.facets.items():
            ours, theirs = (
                {(one.trait, one.pole) for one in own}
                for own in (facets, by_offset.get(offset, ()))
            )
            rows.append((bool(ours), bool(theirs), bool(ours & theirs)))
    coded, found, right = np.array(rows, dtype=int).reshape(-1, 3).T

    def f1(hits: Array) -> Estimate:
        return bootstrap(
            lambda at: 2 * hits[at].sum() / max((coded + found)[at].sum(), 1), len(rows)
        )

    both = coded * found
    precision, recall = (proportion(both.sum(), int(whole.sum())) for whole in (found, coded))
    return ReaderAgreement(name, precision, recall, f1(both), f1(right))
