"""Join labels to stored people, as the rows that models learn from and are tested on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from crawler.corpus.people import AmbiguousNameError, find_person, near_names
from crawler.errors import UserError
from crawler.files.frames import TableSource
from crawler.people import Person
from lexicon.markers import Lexicon
from lexicon.names import infer_gender
from lexicon.traits import TRAITS
from profiler.analysis.biography import MIN_WORDS, Biography
from profiler.analysis.finders import READER, Reader
from profiler.analysis.pipeline import Analyser, analyse
from profiler.database import Database
from profiler.models.features import Features, features_of
from profiler.models.roster import repeated_texts
from profiler.models.scorer import Needs
from profiler.models.vocabulary import vocabulary
from profiler.progress import abridged, counted, say
from profiler.render.frames import data_frame
from profiler.selection import EVERYTHING, Selection
from profiler.stats.intervals import Array
from profiler.training.labels import Label, read_labels

if TYPE_CHECKING:
    import pandas

#: Each pole of a trait needs this many people.
MIN_CLASS = 2
_LISTED = 10


@dataclass(frozen=True)
class LabelledPerson:
    person: Person
    label: Label
    words: int
    features: Features
    #: Never a feature. From the labels, else from Wikidata, else from the text's pronouns.
    gender: str
    #: Whatever else the caller asked to have measured on the biography.
    extra: Any = None


@dataclass(frozen=True)
class Sample:
    examples: Sequence[LabelledPerson]
    traits: Sequence[str]
    #: The number of labelled people who are not here, by the reason.
    left_out: Mapping[str, int]
    #: Whether training is told each person's gender, in order to correct for it.
    protect: bool = True

    def __repr__(self) -> str:
        return f"<Sample of {counted(len(self.examples), 'labelled person', 'labelled people')}>"

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each person, with 1 for a high label and 0 for a low one."""
        people = {"name": [one.person.name for one in self.examples]}
        return data_frame(people | dict(zip(self.traits, self.high.T, strict=True)))

    @cached_property
    def features(self) -> list[Features]:
        return [example.features for example in self.examples]

    @cached_property
    def high(self) -> Array:
        """By person and trait: 1, 0, or NaN where there is no label."""
        return self._table(lambda label: label.high)

    @cached_property
    def strength(self) -> Array:
        return self._table(lambda label: label.strength)

    @cached_property
    def protected(self) -> Array:
        return np.array([example.gender if self.protect else "" for example in self.examples])

    @cached_property
    def in_mean(self) -> Array:
        """The traits that a mean is over: those of the MBTI, so that means stay comparable."""
        labelled = np.sum(~np.isnan(self.high), axis=0) > 0
        of_mbti: Array = labelled & (np.array(self.traits) != "emotional_stability")
        return of_mbti if of_mbti.any() else labelled

    def _table(self, values: Callable[[Label], Mapping[str, float]]) -> Array:
        rows = (values(example.label) for example in self.examples)
        return np.array([[row.get(trait, np.nan) for trait in self.traits] for row in rows], float)

    def without(self, unwanted: Callable[[LabelledPerson], bool], reason: str) -> "Sample":
        kept = [example for example in self.examples if not unwanted(example)]
        left_out = {**self.left_out, reason: len(self.examples) - len(kept)}
        return replace(self, examples=kept, left_out=left_out)

    def announced(self, source: Path) -> "Sample":
        """The sample, once the user has been told who is left out. Nobody left is an error."""
        reasons = ", ".join(f"{count:,} {why}" for why, count in self.left_out.items() if count)
        if not self.examples:
            raise UserError(
                f"Nobody in {source} can be used ({reasons or 'it has no labelled rows'}). "
                "Crawl or import more labelled people, or check --db."
            )
        if reasons:
            say(f"Left out: {reasons}.")
        return self

    def usable(self, source: Path) -> "Sample":
        """The sample with the traits that can be learned, or an error that says what is lacking."""
        traits = []
        for trait, high in zip(self.traits, self.announced(source).high.T, strict=True):
            ones, zeros = int(np.sum(high == 1)), int(np.sum(high == 0))
            state = f"{trait} has {ones} high and {zeros} low"
            if min(ones, zeros) >= MIN_CLASS:
                traits.append(trait)
            elif 2 * (ones + zeros) >= len(high):
                raise UserError(
                    f"{source}: {state}, and a model needs at least {MIN_CLASS} people in each of "
                    "the two classes. Add people with the other label."
                )
            elif ones + zeros:
                say(f"Left out a trait: {state}, which is too few.")
        if not traits:
            raise UserError(f"{source} labels none of {', '.join(self.traits)} often enough.")
        return replace(self, traits=traits)


def analyser_for(methods: Sequence[Needs], lexicon: Lexicon, reader: Reader) -> Analyser:
    """What any of these methods needs. Statements need the mentions that users have coded."""
    return Analyser(
        lexicon,
        mentions=any(one.mentions or one.statements for one in methods),
        adjectives=any(one.adjectives for one in methods),
        reader=reader if any(one.statements for one in methods) else None,
    )


def read_sample(
    db: Database,
    labels: TableSource,
    analyser: Analyser | None = None,
    selection: Selection = EVERYTHING,
    terms: Mapping[str, int] | None = None,
    extra: Callable[[Biography, Features], Any] | None = None,
) -> Sample:
    """The labelled people with enough text, in the order of their names.

    `terms` is a stored model's vocabulary, where that is to be used in place of the package's.
    """
    matched, left_out = match_labels(db, read_labels(labels))
    chosen = set(selection.people(db)) if selection.where else matched.keys()
    people = sorted(matched.keys() & chosen, key=lambda one: (one.name, one.wikidata_id or ""))
    measure = partial(_measure, vocabulary().numbers if terms is None else terms, extra)
    measured = analyse(
        db, people, measure, analyser or Analyser(adjectives=True, reader=READER), selection
    )
    examples = []
    for person, (count, features, gender, more) in zip(people, measured, strict=True):
        label = matched[person]
        gender = label.cells.get("gender") or gender or "unknown"
        examples.append(LabelledPerson(person, label, count, features, gender.casefold(), more))
    sample = Sample(examples, TRAITS, left_out)
    sample = sample.without(lambda one: one.words < MIN_WORDS, f"with under {MIN_WORDS} words")
    # One text under two names would be on both sides of a split.
    copies = {sample.examples[row].person for row in repeated_texts(sample.features)}
    return sample.without(lambda one: one.person in copies, "whose text is another person's")


def match_labels(db: Database, labels: list[Label]) -> tuple[dict[Person, Label], dict[str, int]]:
    """Each stored person's label, and the counts of rows that found nobody. Those are listed."""
    matched: dict[Person, Label] = {}
    unknown, ambiguous = [], 0
    for label in labels:
        try:
            person = find_person(db, label.name, label.wikidata_id) if label.high else None
        except AmbiguousNameError as error:
            say(f"{label.place}: {error}")
            ambiguous += 1
            continue
        if person is None:
            if label.high:
                unknown.append(label)
        elif matched.setdefault(person, label).high != label.high:
            raise UserError(
                f"{label.place}: {person.name} has another label at {matched[person].place}. "
                "Keep one row, or give namesakes their `id`."
            )
    _list_unknown(db, unknown)
    blank = sum(not label.high for label in labels)
    counts = {"not in the database": len(unknown), "with an ambiguous name": ambiguous}
    return matched, counts | {"without a label": blank}


def _list_unknown(db: Database, unknown: list[Label]) -> None:
    for label in unknown[:_LISTED]:
        near = near_names(db, label.name)
        hint = f" Did you mean {' or '.join(near)}?" if near else ""
        say(f'{label.place}: nobody is called "{label.name or label.wikidata_id}".{hint}')
    if rest := unknown[_LISTED:]:
        names = "; ".join(abridged([label.name for label in rest], 200))
        say(f"{counted(len(rest), 'more label')} matched nobody: {names}")


def _measure(
    terms: Mapping[str, int],
    extra: Callable[[Biography, Features], Any] | None,
    biography: Biography,
) -> tuple[int, Features, str | None, Any]:
    text = " ".join(page.page.text for page in biography.pages)
    gender = biography.person.gender or infer_gender(text)
    features = features_of(biography, terms)
    return biography.words, features, gender, extra and extra(biography, features)
