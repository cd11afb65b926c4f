"""The portrait and the full model against outside opinion, and what else moves their scores.

Run it with ``python -m benchmarks.profile_accuracy FOLDER``. The folder keeps a database of each
corpus, so that a second run reads nothing again.
"""

import re
import sys
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.stats import rankdata

import profiler
from benchmarks.corpora import real_biographies
from benchmarks.harness import SHARED
from crawler.corpus.people import all_people, with_years
from crawler.files.tables import read_table
from lexicon.traits import TRAITS
from profiler.profiles.records import Profile
from profiler.stats.intervals import Array, bootstrap, correlation, mean_of
from profiler.stats.regression import residuals, with_intercept
from profiler.training.measures import Measures
from profiler.training.protocols import TraitPredictions, held_out_scorers
from profiler.training.sample import Sample
from training.statements.texts import training_texts

METHODS = ("portrait", "full")
CORPORA = {
    "bios": "bios/bios.jsonl.gz",
    "revisions": "bios/other_revisions.jsonl.gz",
    "lives": "lives/lives.jsonl.gz",
    "presidents": "presidents/wikipedia.jsonl.gz",
}

_SWAPPED = {"he": "she", "his": "her", "him": "her", "himself": "herself", "mr": "ms"}
_SWAPPED |= {"she": "he", "herself": "himself", "ms": "mr", "mrs": "mr"}
# The second group is there when a noun seems to follow, which makes "her" into "his".
_PRONOUN = re.compile(
    rf"\b(her|{'|'.join(_SWAPPED)})\b(?=( (?!(?:to|as|an?|the|in|and|that|for|with|on)\b)\w)?)",
    re.IGNORECASE,
)

Profiles = Mapping[str, Profile]


def against_the_experts(presidents: Profiles, method: str) -> None:
    rows = list(read_table(SHARED / "presidents" / "experts.csv", ["name"]))
    columns = {"intellect": ("openness", 1), "emotional_stability": ("neuroticism", -1)}
    signed = [columns.get(trait, (trait, 1)) for trait in TRAITS]
    rated = np.array([[sign * float(row[column]) for column, sign in signed] for row in rows])
    scores = _scores(presidents, [row["name"] for row in rows])
    words = np.array([[presidents[row["name"]].words] * len(TRAITS) for row in rows])
    for title, values in {method: scores, "length alone": words}.items():
        mean = bootstrap(lambda at, own=values: _spearman(own[at], rated[at]).mean(), len(rows))
        print(f"Experts, {len(rows)} presidents, {title}: mean Spearman {mean:.3f}")
        _show("by trait", _spearman(values, rated))


def against_the_crowd(sample: Sample, method: str) -> None:
    """`profiler evaluate` gives the first of these too, beside the baselines."""
    [scorers] = held_out_scorers(method, sample)
    predictions, measures = TraitPredictions.of(scorers, sample.features), Measures(sample)
    taught = {text.name for text in training_texts()}
    unread = np.array([one.person.name not in taught for one in sample.examples])
    told = np.array([len(one.remark_sentences) >= 10 for one in sample.features])
    for title, among in {
        "people": np.ones_like(unread),
        "on whose text the reader was not trained": unread,
        "with ten statements or more": told,
    }.items():
        auc = measures.summary(predictions, among)["auc"]
        print(f"Crowd, {among.sum():,} {title}, {method}: mean AUC {auc['mean']}")
        _show("by trait", [auc[trait].value for trait in TRAITS], ".3f")


def between_texts(articles: Profiles, others: Profiles, title: str) -> None:
    names = [name for name in others if name in articles]
    first, second = _scores(articles, names), _scores(others, names)
    before, after = (_scores(own, names, "verdict") for own in (articles, others))
    both = (before != "unclear") & (after != "unclear")
    print(f"The articles of {len(names)} people, and {title}")
    print(f"  the same verdict in {(before == after)[both].sum()} of {both.sum()} that both give")
    _show("correlation", [correlation(*pair) for pair in zip(first.T, second.T, strict=True)])
    _show("shift, in the articles' SDs", map(mean_of, ((second - first) / first.std(axis=0)).T))


def by_gender(profiles: Profiles, sample: Sample) -> None:
    genders = {one.person.name: one.gender for one in sample.examples}
    names = [name for name in profiles if genders.get(name) in ("female", "male")]
    scores, women = _scores(profiles, names), np.array([genders[one] == "female" for one in names])
    standard = scores / scores.std(axis=0)

    def gap(trait: int, rows: Array) -> float:
        own, side = standard[rows, trait], women[rows]
        return own[side].mean() - own[~side].mean()

    gaps = (bootstrap(lambda rows, at=at: gap(at, rows), len(names)) for at in range(len(TRAITS)))
    _show(f"{women.sum()} women less {(~women).sum():,} men, in SDs", gaps)


def by_length_and_birth(profiles: Profiles, born: Mapping[str, int]) -> None:
    lengths = {name: np.log(profile.words) for name, profile in profiles.items()}
    scores = _scores(profiles, list(profiles))
    _show(
        f"r with log words, {len(profiles):,} people",
        (correlation(own, list(lengths.values())) for own in scores.T),
    )
    names = [name for name in profiles if name in born]
    table = np.column_stack([[born[name] for name in names], _scores(profiles, names)])
    adjusted = residuals(table, with_intercept(np.array([[lengths[name]] for name in names])))
    for title, (years, *columns) in {
        f"r with year of birth, {len(names):,} people": table.T,
        "the same with length held constant": adjusted.T,
    }.items():
        _show(title, (correlation(own, years) for own in columns))


def coverage(profiles: Profiles, title: str) -> None:
    support = _scores(profiles, list(profiles), "support")
    median = np.median([profile.statements for profile in profiles.values()])
    print(f"{len(profiles):,} {title}, with a median of {median:.0f} statements")
    for kind in np.unique(support):
        _show(kind, (support == kind).mean(axis=0), ".0%")
    _show("verdicts that are low", _low_share(_scores(profiles, list(profiles), "verdict")), ".0%")


def renamed(model: profiler.Model) -> None:
    """How far a probability moves under another name and the other pronouns."""
    moves = []
    for row in islice(real_biographies(), 0, None, 40):
        if re.fullmatch(r"\w+ \w+", row["name"]):
            given, family = row["name"].split()
            text = re.sub(rf"\b{family}\b", "Semmelweis", row["text"])
            text = _PRONOUN.sub(_swap, re.sub(rf"\b{given}\b", "Ignaz", text))
            pair = {
                name: profiler.score_text(own, name, model=model)
                for name, own in [(row["name"], row["text"]), ("Ignaz Semmelweis", text)]
            }
            if all(profile.traits for profile in pair.values()):
                moves.append(np.ptp(_scores(pair, list(pair), "probability"), axis=0).max())
    over = sum(move > 0.02 for move in moves)
    print(f"Renamed: {over} of {len(moves)} move by over .02, and the most is {max(moves):.3f}")


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    models = {method: profiler.Model.shipped(method) for method in METHODS}
    profiles, born = {}, {}
    for corpus, path in CORPORA.items():
        with profiler.Database(folder / f"{corpus}.db", create=True) as db:
            profiler.import_paths(db, [SHARED / path])
            dated = (with_years(db, person) for person in all_people(db))
            born[corpus] = {person.name: person.born for person in dated if person.born}
            for method, model in models.items():
                scored = profiler.score(db, model=model)
                profiles[corpus, method] = {one.name: one for one in scored if one.traits}
            if corpus == "bios":
                sample = profiler.read_sample(db, SHARED / "bios" / "labels.csv")
    print("Traits, in order:", ", ".join(TRAITS))
    for corpus in ("bios", "presidents", "lives"):
        coverage(profiles[corpus, "portrait"], corpus)
    for method, model in models.items():
        print(f"\n{method}")
        articles = profiles["bios", method]
        against_the_experts(profiles["presidents", method], method)
        against_the_crowd(sample, method)
        between_texts(articles, profiles["lives", method], "their chapters")
        between_texts(articles, profiles["revisions", method], "other revisions")
        print("The articles")
        by_gender(articles, sample)
        by_length_and_birth(articles, born["bios"])
        print("The presidents")
        by_length_and_birth(profiles["presidents", method], born["presidents"])
        renamed(model)


def _scores(profiles: Profiles, names: Sequence[str], field: str = "score") -> Array:
    """By person and trait."""
    return np.array(
        [[getattr(profiles[name].traits[trait], field) for trait in TRAITS] for name in names]
    )


def _spearman(first: Array, second: Array) -> Array:
    pairs = zip(rankdata(first, axis=0).T, rankdata(second, axis=0).T, strict=True)
    return np.array([correlation(*pair).value for pair in pairs])


def _low_share(verdicts: Array) -> Array:
    return (verdicts == "low").sum(axis=0) / (verdicts != "unclear").sum(axis=0)


def _show(title: str, figures, spec: str = "+.2f") -> None:
    print(f"  {title}: " + " | ".join(format(figure, spec) for figure in figures), flush=True)


def _swap(found: re.Match[str]) -> str:
    other = _SWAPPED.get(found[1].lower(), "his" if found[2] else "him")
    return other.capitalize() if found[1][0].isupper() else other


if __name__ == "__main__":
    main(Path(sys.argv[1]))
