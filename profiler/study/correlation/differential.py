"""Differential language analysis: which features of language go with which outcomes."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from crawler.errors import UserError
from profiler.progress import counted, track
from profiler.stats.regression import Regression, corrected
from profiler.stats.saddlepoint import saddlepoint_p
from profiler.study.corpus.authors import AuthorSource, Join, read_authors
from profiler.study.corpus.encoding import EncodedCorpus, read_corpus
from profiler.study.corpus.messages import MessageSource
from profiler.study.correlation.categories import WordLists, list_features
from profiler.study.correlation.design import Design, design
from profiler.study.correlation.features import FeatureTable, join_features, ngram_features
from profiler.study.correlation.results import Correlations, Study
from profiler.study.correlation.settings import Settings

_NAMED = 8


def correlate(
    messages: MessageSource | EncodedCorpus,
    authors: AuthorSource,
    outcomes: str | Sequence[str],
    controls: str | Sequence[str] = (),
    settings: Settings | None = None,
    *,
    word_lists: Sequence[WordLists] = (),
    categorical: str | Sequence[str] = (),
) -> Study:
    """Test each n-gram, and each topic and category of `word_lists`, against each outcome.

    `categorical` names the columns whose numbers are codes for groups.
    """
    settings = settings or Settings()
    table = read_authors(authors)
    outcomes, controls, coded = (
        list(table.named(one)) for one in (outcomes, controls, categorical)
    )
    if not outcomes:
        raise UserError("Name at least one outcome.")
    if not settings.ngrams and not word_lists:
        raise UserError("With --ngrams 0 there is nothing to test. Add --topics or --lexicon.")
    listed = Counter(f"{lists.kind}:{name}" for lists in word_lists for name in lists.weights)
    if twice := [name for name, times in listed.items() if times > 1]:
        raise UserError(f'Two of the word lists have "{twice[0]}". Rename one, or test them apart.')
    corpus = read_corpus(messages)
    join = table.join(corpus.authors)
    corpus, notes = _eligible(corpus, join, settings.min_words)
    variables = {
        name: table.variable(name, corpus.authors, categorical=name in coded)
        for name in (*outcomes, *controls)
    }
    plans = [design(variables[name], [variables[one] for one in controls]) for name in outcomes]
    parts = [ngram_features(corpus, settings)] if settings.ngrams else []
    features = join_features(parts + [list_features(corpus, lists) for lists in word_lists])
    if not features.names:
        raise UserError("No word is used by enough authors. Lower --min-share.")
    results = []
    for plan in track(plans, "Testing outcomes", len(plans)):
        regression = regress(features, plan)
        results += examine(features, plan, regression, settings)
        remarks = plan.notes + _untestable(features, regression)
        notes += [f"{plan.outcome.name}: {remark}" for remark in remarks]
    sources = {
        lists.kind: " and ".join(one.source for one in word_lists if one.kind == lists.kind)
        for lists in word_lists
    }
    totals = int(corpus.messages.sum()), int(corpus.words.sum())
    return Study(settings, corpus.authors, *totals, features, sources, results, join, notes)


def regress(features: FeatureTable, plan: Design) -> Regression:
    everyone = len(plan.rows) == features.values.shape[0]
    return Regression(features.values if everyone else features.values[plan.rows], plan.basis)


def examine(
    features: FeatureTable, plan: Design, regression: Regression, settings: Settings
) -> list[Correlations]:
    """One outcome's results. All features, at all of its levels, are one family of tests."""
    fits = [regression.solve(contrast.values) for contrast in plan.contrasts]
    p = np.array([fit.p for fit in fits])
    adjusted = corrected(p, settings.correction)
    saddlepoint = np.full(p.shape, np.nan)
    if settings.saddlepoint:
        for row, contrast in enumerate(plan.contrasts):
            passing = np.flatnonzero(adjusted[row] < settings.alpha)
            saddlepoint[row, passing] = saddlepoint_p(regression, contrast.values, passing)
        adjusted = corrected(np.fmax(p, saddlepoint), settings.correction)
    return [
        Correlations(contrast, plan, features, fit, final, own, final < settings.alpha)
        for contrast, fit, final, own in zip(
            plan.contrasts, fits, adjusted, saddlepoint, strict=True
        )
    ]


def _eligible(corpus: EncodedCorpus, join: Join, min_words: int) -> tuple[EncodedCorpus, list[str]]:
    """The authors who have a row and enough words, and a note on those with too few."""
    notes, matched = [], set(join.matched)
    known = np.array([author in matched for author in corpus.authors])
    least = max(min_words, 1)
    kept = known & (corpus.words >= least)
    if not kept.any():
        raise UserError(
            f"No author has {counted(least, 'word')}: the most is {corpus.words[known].max():,}. "
            "Lower --min-words."
        )
    if brief := int(known.sum() - kept.sum()):
        notes.append(f"Left out {counted(brief, 'author')} with under {counted(least, 'word')}.")
    return corpus.take(kept), notes


def _untestable(features: FeatureTable, regression: Regression) -> list[str]:
    collinear = np.isnan(regression.residual_ss) & ~regression.constant
    notes = []
    for mask, why in [
        (regression.constant, "constant"),
        (collinear, "collinear with the controls"),
    ]:
        if names := list(compress(features.names, mask.tolist())):
            shown = ", ".join(f'"{name}"' for name in names[:_NAMED])
            more = " and others" if len(names) > _NAMED else ""
            notes.append(f"Left out {counted(len(names), 'feature')} as {why}: {shown}{more}.")
    return notes
