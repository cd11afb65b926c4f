"""Whether the portrait's verdicts follow what a text says.

Run it with ``python -m benchmarks.verdict_accuracy``, or add ``tuning`` for the coded texts on
which the portrait's settings are chosen.
"""

import sys
from collections.abc import Sequence

import numpy as np

import profiler
from lexicon.traits import FACETS, TRAITS
from profiler.stats.intervals import Array, Estimate, bootstrap, proportion
from tests.behaviour import CAREERS, NAME, crossed
from training.statements.texts import Text, coded, test_texts, tuning_texts

_SIGNS = {"high": 1, "unclear": 0, "low": -1}
_CORPORA = {"bios": "Wikipedia articles", "lives": "chapters of lives"}


def coded_balance(text: Text) -> list[int]:
    """For each trait, the statements coded high less those coded low."""
    balance = dict.fromkeys(TRAITS, 0)
    for statement in coded()[text.url]:
        for trait, sign in {(FACETS[one[:-1]].trait, one[-1]) for one in statement["facets"]}:
            balance[trait] += 1 if sign == "+" else -1
    return list(balance.values())


def share(hits: Array, cases: Array) -> Estimate:
    """Both are by text and trait, and the interval comes from resampling the texts."""
    return bootstrap(lambda rows: (hits & cases)[rows].sum() / max(cases[rows].sum(), 1), len(hits))


def against_the_coding(texts: Sequence[Text], model: profiler.Model) -> None:
    """A verdict agrees only where the coded statements lean its way, and not where they tie."""
    profiles = [profiler.score_text(text.text, text.name, model=model) for text in texts]
    verdicts = np.array(
        [
            [_SIGNS[one.traits[trait].verdict] if one.traits else 0 for trait in TRAITS]
            for one in profiles
        ]
    )
    leanings = np.sign([coded_balance(text) for text in texts])
    corpora = np.array([text.corpus for text in texts])
    groups = {title: corpora == corpus for corpus, title in _CORPORA.items()}
    for title, rows in (groups | {"texts in all": corpora != ""}).items():
        found, leaning = verdicts[rows], leanings[rows]
        given = found != 0
        print(
            f"{model.method}, {rows.sum()} {title}: "
            f"verdicts in {share(given, np.ones_like(given)):.1%}, of which "
            f"{share(found == leaning, given):.1%} agree and {share(found == -leaning, given):.1%} "
            f"are opposite; always high would agree in {share(leaning > 0, given):.1%}"
        )


def against_the_tellings(model: profiler.Model) -> None:
    careers = [profiler.score_text(text, NAME, model=model) for text in CAREERS.values()]
    verdicts = [one.verdict != "unclear" for career in careers for one in career.traits.values()]
    print(f"{model.method}, careers alone: {sum(verdicts)} verdicts in {len(verdicts)} cases")
    for manner in ("words", "deeds"):
        cases = list(crossed(manner, model))
        followed = proportion(sum(case.verdict == case.pole for case in cases), len(cases))
        opposite = sum(case.verdict not in (case.pole, "unclear") for case in cases)
        print(
            f"{model.method}, told in {manner}: {followed:.0%} of {len(cases)} followed, "
            f"{opposite} opposite"
        )


if __name__ == "__main__":
    for method in ("portrait", "full"):
        shipped = profiler.Model.shipped(method)
        if sys.argv[1:] == ["tuning"]:
            against_the_coding(tuning_texts(), shipped)
        else:
            against_the_coding(test_texts(), shipped)
            against_the_tellings(shipped)
