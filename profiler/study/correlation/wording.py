"""What a study found, and exactly what was done, in sentences for a paper."""

from importlib.metadata import version
from itertools import groupby

import numpy as np

from profiler import __version__
from profiler.progress import counted, listed
from profiler.study.correlation.design import Design
from profiler.study.correlation.features import FeatureTable, min_authors
from profiler.study.correlation.results import Correlations, Finding, Study
from profiler.study.correlation.settings import Settings
from profiler.study.correlation.topics import Topics

_CORRECTIONS = {
    "bonferroni": "Bonferroni-corrected p",
    "fdr": "Benjamini–Hochberg q",
    "none": "uncorrected p",
}
_STOP_WORDS = (
    ", without punctuation, English stop words, or the most frequent 1% of the rest (up to 100). "
)
_NAMED = 3
_TOPIC_USE = "the sum over words of p(topic | word) × p(word | author)"


def threshold(settings: Settings) -> str:
    return f"{_CORRECTIONS[settings.correction]} < {settings.alpha:g}"


def conclusions(study: Study) -> list[str]:
    """What was found, in a sentence for each outcome."""
    by_outcome = groupby(study.results, lambda result: result.design.outcome.name)
    return [_conclusion(list(results)) for _, results in by_outcome]


def pole_name(result: Correlations, pole: str) -> str:
    outcome = result.design.outcome.name
    return f"{pole} {outcome}" if pole in ("low", "high") else f"{outcome}: {pole}"


def _conclusion(results: list[Correlations]) -> str:
    plan, features = results[0].design, results[0].features
    controls = listed([control.name for control in plan.controls])
    setting = f"Among {counted(len(plan.rows), 'author')}"
    setting += f", with {controls} held constant" if controls else ""
    tested = counted(results[0].tested, "feature")
    found = int(np.any([result.significant for result in results], axis=0).sum())
    if not found:
        return f"{setting}, none of {tested} goes significantly with {plan.outcome.name}."
    # Of an outcome with many levels, the level with the strongest feature stands for all.
    result = max(results, key=lambda one: abs(one.discoveries[0].beta) if one.discoveries else 0)
    poles = []
    for pole in reversed(result.contrast.poles):
        own = [one for one in result.discoveries if one.goes_with == pole][:_NAMED]
        if names := [_feature_name(one, features) for one in own]:
            poles.append(f"{listed(names)} for {pole_name(result, pole).replace(': ', ' = ')}")
    largest = f"{result.discoveries[0].beta:.2f}".replace("-", "−")
    return (
        f"{setting}, {found:,} of {tested} {'goes' if found == 1 else 'go'} with "
        f"{plan.outcome.name}, most strongly {', and '.join(poles)} (the largest β is "
        f"{largest})."
    )


def _feature_name(finding: Finding, features: FeatureTable) -> str:
    if finding.kind == "topic":
        return f"a topic of “{', '.join(list(features.members[finding.feature])[:_NAMED])}”"
    if finding.kind == "category":
        return f"the category {finding.feature.partition(':')[2]}"
    return f"“{finding.feature}”"


def study_methods(study: Study) -> str:
    settings, kinds = study.settings, study.features.kinds
    sentences = [
        f"We ran a differential language analysis (Schwartz et al., 2013) with adjectival "
        f"{__version__} on {counted(study.messages, 'message')} ({study.words:,} tokens) of "
        f"{len(study.authors):,} authors, each with {max(settings.min_words, 1):,} or more tokens. "
        "Text was lower-cased, and punctuation, emoticons and emoji counted as tokens."
    ]
    if settings.ngrams:
        sentences.append(_ngrams(study))
    if "topic" in study.sources:
        sentences.append(
            f"The use of {counted(kinds.count('topic'), 'topic')} from {study.sources['topic']} "
            f"was {_TOPIC_USE}."
        )
    if "category" in study.sources:
        sentences.append(
            f"The use of {counted(kinds.count('category'), 'category', 'categories')} from "
            f"{study.sources['category']} was the weighted sum of their terms' frequencies."
        )
    plans = {result.design.outcome.name: result.design for result in study.results}
    sentences += [
        "Each outcome was regressed on each feature by ordinary least squares, with both "
        f"standardised: {'; '.join(map(_model, plans.values()))}.",
        f"A feature was significant at a two-tailed {threshold(settings)}"
        + ("." if settings.correction == "none" else ", over all tests of that outcome."),
    ]
    if settings.saddlepoint:
        sentences.append(
            "As word frequencies are far from normal, each p that passed was checked by a "
            "saddlepoint approximation (Lugannani & Rice, 1980) to the coefficient's distribution "
            "under resampling of the outcome's residuals, and the larger of the two was used."
        )
    return " ".join(sentences)


def topic_methods(topics: Topics) -> str:
    settings = topics.settings
    empty = settings.topics - len(topics.use.names)
    return (
        f"We fitted {settings.topics:,} topics to {counted(topics.messages, 'message')} of "
        f"{counted(len(topics.authors), 'author')} by latent Dirichlet allocation, with adjectival "
        f"{__version__} and tomotopy {version('tomotopy')}: {settings.iterations:,} iterations of "
        f"collapsed Gibbs sampling from seed {settings.seed}, with a fixed alpha of "
        f"{settings.alpha:g} summed over topics, and a beta of {settings.beta:g}. The vocabulary "
        f"was the {topics.vocabulary:,} tokens used by {_share(settings.min_share)}"
        + (". " if settings.keep_stop_words else _STOP_WORDS)
        + (f"We left out {counted(empty, 'topic')} that ended with no words. " if empty else "")
        + f"An author's use of a topic was {_TOPIC_USE}."
    )


def _ngrams(study: Study) -> str:
    settings = study.settings
    least = min_authors(settings.min_share, len(study.authors))
    sizes = "words" if settings.ngrams == 1 else f"1- to {settings.ngrams}-grams, within messages,"
    text = f"We kept the {sizes} used by {_share(settings.min_share)} ({least:,})"
    if settings.pmi and settings.ngrams > 1:
        text += (
            ", and of the phrases only those with a pointwise mutual information (base 2) of at "
            "least twice their length"
        )
    text += (
        f", which gave {counted(study.features.kinds.count('ngram'), 'feature')}. Their counts "
        "were divided by the author's number of tokens"
    )
    return text + (
        " and transformed by 2√(x + 3/8) (Anscombe, 1948)." if settings.anscombe else "."
    )


def _share(share: float) -> str:
    return f"at least {100 * share:g}% of authors"


def _model(plan: Design) -> str:
    outcome, text = plan.outcome, plan.outcome.name
    if outcome.kind == "binary":
        text += f", coded 1 for {outcome.levels[1]} and 0 for {outcome.levels[0]}"
    elif outcome.kind == "categorical":
        text += f", each of {len(plan.contrasts)} levels against the rest"
    if plan.controls:
        text += f", adjusted for {listed([control.name for control in plan.controls])}"
    return f"{text} (N = {len(plan.rows):,})"
