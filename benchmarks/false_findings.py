"""How often a cohort reports an association with a column that was made up, and so has none.

    python -m benchmarks.false_findings

The scores are real, from every seventh of the first 1,400 biographies. A database that already has
those people may be given, to save reading them.
"""

import sys
import tempfile
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

import profiler
from benchmarks.corpora import real_biographies
from profiler.cohort.associations import associations
from profiler.cohort.study import Cohort
from profiler.cohort.variables import Predictor

STUDIES = 300


def made_up(words: np.ndarray, random: np.random.Generator) -> list[Predictor]:
    length, size = np.log(words), len(words)
    return [
        Predictor("A random rating", random.normal(size=size)),
        Predictor("A skewed rating", random.lognormal(0, 1.5, size)),
        Predictor("A group of five", 1.0 * (random.permutation(size) < 5), "in", "out"),
        Predictor("A rating that follows length", length + random.normal(0, length.std(), size)),
    ]


def shares(cohort: Cohort, size: int) -> dict[str, np.ndarray]:
    """By column, the shares of studies with any corrected p under .05: raw, and adjusted."""
    random, found = np.random.default_rng(0), {}
    for _ in range(STUDIES):
        chosen = random.permutation(len(cohort.members))[:size]
        members = [cohort.members[place] for place in chosen]
        columns = made_up(np.array([max(one.profile.words, 1) for one in members]), random)
        design = replace(cohort.design, variables=columns, born=cohort.design.born[chosen])
        results = associations(members, cohort.model, design)
        for column in columns:
            p = [(one.raw.p, one.adjusted.p) for one in results if one.variable == column.name]
            found[column.name] = found.get(column.name, 0) + (np.array(p) < 0.05).any(axis=0)
    return {name: counts / STUDIES for name, counts in found.items()}


def main(path: Path) -> None:
    rows = list(islice(real_biographies(), 0, 1400, 7))
    with profiler.Database(path, create=True) as db:
        table = {key: [row[key] for row in rows] for key in ("name", "url", "text")}
        profiler.import_paths(db, table)
        cohort = profiler.study_cohort(db, table["name"])
    print("| People | Column | Raw | Adjusted |\n| --- | --- | --- | --- |")
    for size in (40, len(rows)):
        for name, (raw, adjusted) in shares(cohort, size).items():
            print(f"| {size} | {name} | {raw:.0%} | {adjusted:.0%} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]) if sys.argv[1:] else Path(scratch, "profiles.db"))
