"""What the terminal and the page both say about a profile."""

import math
from collections.abc import Mapping

from lexicon.traits import FACETS, TRAITS
from profiler.models.model import Model
from profiler.profiles.records import (
    CLEAR,
    CONTESTED,
    NOTHING_SAID,
    THIN,
    Disagreement,
    Evidence,
    Portion,
    Profile,
    Score,
)
from profiler.progress import counted, listed
from profiler.traits import POLES, title

_FACETS_NAMED = 6
_DISPUTES_NAMED = 2
# One statement may be a misreading, so the summary rests nothing on fewer than this.
_FEWEST_NAMED = 2
# A profile is thin when this many of its traits have too little said of them.
_THIN_TRAITS = 3
_NO_VERDICT = {CONTESTED: CONTESTED, THIN: "too little said", NOTHING_SAID: NOTHING_SAID}


def summary(name: str, scores: Mapping[str, Score]) -> list[str]:
    """A few plain sentences. `scores` has the portrait's score of every trait and facet."""
    name = name or "this person"
    if not any(scores[trait].statements for trait in TRAITS):
        return [f"The sources say nothing of what {name} is like."]
    said = [f"The sources give no clear picture of {name}."]
    if clear := _clearest_poles(scores):
        said = [f"The sources show {name} as {listed(clear)}."]
    sides = {one: min(scores[one].for_high, scores[one].for_low) for one in FACETS}
    disputed = [
        "as {1} and as {0}".format(*poles(facet))
        for facet in sorted(sides, key=lambda facet: -sides[facet])
        if scores[facet].support == CONTESTED and sides[facet] >= _FEWEST_NAMED
    ]
    if disputed:
        said.append(f"They show {name} both {', and both '.join(disputed[:_DISPUTES_NAMED])}.")
    if silent := [title(one).lower() for one in TRAITS if scores[one].support == NOTHING_SAID]:
        said.append(f"Nothing is said of {listed(silent).replace(' and ', ' or ')}.")
    return said


def _clearest_poles(scores: Mapping[str, Score]) -> list[str]:
    """Of the facets with a verdict, and of each trait that has one from scattered remarks."""
    facets = [one for one in FACETS if scores[one].support == CLEAR]
    told = {FACETS[facet].trait for facet in facets}
    scales = facets + [one for one in TRAITS if scores[one].support == CLEAR and one not in told]
    scales.sort(key=lambda one: -abs(scores[one].score))
    words = [poles(scale)[scores[scale].score > 0] for scale in scales[:_FACETS_NAMED]]
    # "Fond of the arts and vain" would stumble, so such a phrase goes last.
    return sorted(words, key=lambda word: " " in word)


def advice(scores: Mapping[str, Score]) -> str | None:
    if sum(scores[trait].support in (THIN, NOTHING_SAID) for trait in TRAITS) < _THIN_TRAITS:
        return None
    return (
        "This profile is thin. A book about the person would help most (`profiler import BOOK "
        "--name NAME`), and so would more sources, such as an obituary (`profiler crawl NAME "
        "--url URL`)."
    )


def poles(scale: str) -> tuple[str, str]:
    """What a person is called at the low pole of a trait or facet, and at the high one."""
    return (FACETS[scale].low, FACETS[scale].high) if scale in FACETS else POLES[scale]


def identity(profile: Profile) -> str:
    """What tells the person from a namesake: ``1815–1852, English mathematician``."""
    born, died = (
        f"{abs(year)}{' BC' * (year < 0)}" if year else "" for year in (profile.born, profile.died)
    )
    years = f"{born}–{died}" if born and died else f"born {born}" if born else ""
    years = years or (died and f"died {died}")
    description = profile.description or ""
    # Wikidata's descriptions often end in the years.
    dated = years and all(year.removesuffix(" BC") in description for year in (born, died))
    return description if dated else ", ".join(filter(None, [description, years]))


def extent(profile: Profile) -> str:
    return (
        f"{counted(profile.statements, 'statement')} about character, in "
        f"{counted(profile.words, 'word')} from {counted(len(profile.by_source), 'source')}"
    )


def result(scale: str, score: Score) -> str:
    """What the statements come to: ``low (reserved)``, a facet's ``kind``, or why neither."""
    if score.verdict == "unclear":
        return _NO_VERDICT[score.support]
    word = poles(scale)[score.verdict == "high"]
    return word if scale in FACETS else f"{score.verdict} ({word})"


def tally(scale: str, score: Score) -> str:
    """The statements on each side, the larger first: ``5 for kind, 1 for unkind``."""
    sides = zip((score.for_low, score.for_high), poles(scale), strict=True)
    return ", ".join(f"{count} for {word}" for count, word in sorted(sides, reverse=True) if count)


def chance(score: Score) -> str:
    """A fitted model's probability, of the likelier side so that it reads as what it is."""
    side, likelier = (
        ("high", score.probability) if score.score > 0 else ("low", 1 - score.probability)
    )
    return f"{min(likelier, 0.99):.0%} chance of {side}"


def percentile(rank: float) -> str:
    whole = round(rank)
    ending = "th" if whole in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(whole % 10, "th")
    return f"{whole}{ending} percentile"


def log_odds(score: Score, digits: int = 2) -> str:
    value, low, high = (f"{one:+z.{digits}f}" for one in (score.score, *score.score_interval))
    return f"{value} [{low}, {high}]"


def least_score(threshold: float) -> str:
    least = math.log(threshold / (1 - threshold)) if threshold < 1 else math.inf
    return f"a score of {least:.2f} on either side of 0"


def reading_of(evidence: Evidence) -> str:
    """What a sentence was taken to say of its trait: ``kind, modest``."""
    facets = [
        one.facet
        for one in evidence.facets
        if (one.trait, one.pole) == (evidence.trait, evidence.pole)
    ]
    return ", ".join(poles(scale)[evidence.pole == "high"] for scale in facets or [evidence.trait])


def place(evidence: Evidence) -> str:
    """When a sentence was published, and where in its source it stands."""
    if not evidence.source:
        return ""
    return ", ".join(filter(None, [evidence.date or "undated", evidence.locator]))


def dates(portion: Portion) -> str:
    return " to ".join(dict.fromkeys(portion.dates or ["undated"]))


def size(portion: Portion) -> str:
    return f"{counted(portion.statements, 'statement')} in {counted(portion.words, 'word')}"


def dispute(disagreement: Disagreement) -> str:
    scale = disagreement.facet or disagreement.trait
    low, high = poles(scale)
    return f"{title(scale)}: {high} or {low}?"


def purpose(model: Model) -> str:
    """What a fitted model's scores are, since a reader would take them for the sources' word."""
    needs = model.scorer.needs
    predicted = f"how the person would be labelled in {model.trained_on['labels']}"
    if "described_as" in model.trained_on:
        predicted = "how an online crowd would type the person"
    basis = "the trait words that are used of them"
    if needs.topics:
        basis = "the whole text, and so largely from their career"
    elif needs.adjectives:
        basis = "the trait adjectives anywhere in the text, whomever those describe"
    return (
        f"The {model.method} method predicts {predicted}, from {basis}. "
        "Its verdicts can differ from what the sources say."
    )


def trust(model: Model, profile: Profile | None = None) -> str:
    """How far the scores can be trusted. A fitted model gives its own cross-validation."""
    if not model.scorer.needs.labels:
        return (
            "A portrait weighs the statements that an automatic reader found. It misses some and "
            "misreads others, so check the sentences."
        )
    said = f"The {model.method} model learned from {model.trained_on['people']:,} labelled people."
    right, guessed = model.performance["accuracy"], model.performance["majority_baseline"]
    figures = [
        f"{right[trait]:.0%} ({guessed[trait]:.0%}) on {title(trait).lower()}"
        for trait in model.traits
        if None not in (right[trait], guessed[trait])
    ]
    if figures:
        said += (
            f" For those it had not seen, it was on the right side for {listed(figures)}. The "
            "figures in brackets come from always guessing the larger class."
        )
    if profile and profile.held_out:
        said += " This person was among them, and is scored by a fold that never saw them."
    return said


def read_by(model: Model, reader: str | None) -> str:
    """Which reader found the statements, and whether the model's own people had another."""
    kind, _, name = (reader or "").partition(" ")
    said = f"the language model {name}" if kind == "llm" else f"the {kind} reader"
    learned = model.reader.rpartition(" ")[0]
    differs = learned and learned != reader and "llm" in (kind, learned.partition(" ")[0])
    caution = " The reference people had another reader, so percentiles are only a rough guide."
    if model.scorer.needs.labels:
        caution = " The model learned from another reader's, so its accuracy may differ."
    return f"Statements were found by {said}.{caution if differs else ''}" if reader else ""
