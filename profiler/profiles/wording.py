"""What the terminal and the page both say about a profile."""

from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest

from lexicon.traits import FACETS, TRAITS
from profiler.analysis.biography import CitedMention
from profiler.models.model import Model
from profiler.profiles.records import CLEAR, CONTESTED, NOTHING_SAID, THIN, Evidence, Profile, Score
from profiler.traits import POLES, title

_FACETS_NAMED = 5
_DISPUTES_NAMED = 2
# A profile is thin when this many of its traits have too little said of them.
_THIN_TRAITS = 3


def summary(name: str, scores: Mapping[str, Score]) -> list[str]:
    """A few plain sentences. `scores` has the portrait's score of every trait and facet."""
    if not any(scores[trait].statements for trait in TRAITS):
        return [f"The sources say nothing of what {name or 'this person'} is like."]
    facets = sorted(FACETS, key=lambda facet: -abs(scores[facet].score))
    clear = [facet for facet in facets if scores[facet].support == CLEAR]
    # A trait can be clear from single remarks on several of its facets.
    told = {FACETS[facet].trait for facet in clear}
    clear += [one for one in TRAITS if scores[one].support == CLEAR and one not in told]
    words = [_poles(scale)[scores[scale].score > 0] for scale in clear[:_FACETS_NAMED]]
    said = [f"The sources describe {name or 'this person'} as {_listed(words)}."] if words else []
    contested = [facet for facet in facets if scores[facet].support == CONTESTED]
    contested.sort(key=lambda facet: -min(scores[facet].for_high, scores[facet].for_low))
    if contested:
        both = ["as {1} and as {0}".format(*_poles(one)) for one in contested[:_DISPUTES_NAMED]]
        said.append(f"They show {name or 'this person'} both {', and both '.join(both)}.")
    if not words:
        opening = f"The sources give no clear picture of {name or 'this person'}."
        said = [opening, *said]
    if silent := [title(one).lower() for one in TRAITS if scores[one].support == NOTHING_SAID]:
        said.append(f"Nothing is said of {_listed(silent, 'or')}.")
    return said


def advice(scores: Mapping[str, Score]) -> str | None:
    if sum(scores[trait].support in (THIN, NOTHING_SAID) for trait in TRAITS) < _THIN_TRAITS:
        return None
    return (
        "This profile is thin. A book about the person would help most (`profiler import BOOK "
        "--name NAME`), and so would more sources, such as an obituary (`profiler crawl NAME "
        "--url URL`)."
    )


def _poles(scale: str) -> tuple[str, str]:
    return (FACETS[scale].low, FACETS[scale].high) if scale in FACETS else POLES[scale]


def _listed(words: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def trust(model: Model, profile: Profile | None = None) -> str:
    """How well the model did in its own cross-validation, in a few sentences."""
    if not model.scorer.needs.labels:
        return (
            "A portrait weighs the statements that an automatic reader found. It misses some and "
            f"misreads others, so check the sentences. Percentiles are among {model.reference_set}."
        )
    mean = {measure: figures["mean"] for measure, figures in model.performance.items()}
    said = f"The {model.method} model learned from {model.trained_on['people']:,} labelled people."
    if mean["accuracy"] is not None:
        said += (
            f" On those it had not seen, it was on the right side {mean['accuracy']:.0%} of the "
            f"time, where always guessing the larger class gives {mean['majority_baseline']:.0%}."
        )
    if mean["verdict_accuracy"] is not None:
        said += (
            f" It gave a verdict in {mean['verdict_share']:.0%} of cases, and "
            f"{mean['verdict_accuracy']:.0%} of those were right."
        )
    if profile and profile.held_out:
        said += " This person was among them, and is scored by a fold that never saw them."
    return said


def read_by(model: Model, reader: str | None) -> str:
    """Which reader found the statements, and whether the model's own people had another."""
    kind, _, name = (reader or "").partition(" ")
    said = f"the language model {name}" if kind == "llm" else f"the {kind} reader"
    learned = (model.trained_on.get("reader") or "").rpartition(" ")[0]
    differs = learned and learned != reader and "llm" in (kind, learned.partition(" ")[0])
    caution = " The reference people had another reader, so percentiles are only a rough guide."
    if model.scorer.needs.labels:
        caution = " The model learned from another reader's, so its accuracy may differ."
    return f"Statements were found by {said}.{caution if differs else ''}" if reader else ""


def both_ways(evidence: Sequence[Evidence], trait: str, count: int) -> list[Evidence]:
    """The clearest few, one a sentence, taking from each pole in turn so that neither is hidden.

    The trait's own markers go before those that load on it only in second place.
    """
    evidence = [one for one in evidence if one.trait == trait] or evidence
    distinct = {(one.sentence, one.pole): one for one in reversed(evidence)}
    ranked = [one for one in evidence if distinct[one.sentence, one.pole] is one]
    first = [one for one in ranked if one.pole == ranked[0].pole]
    other = [one for one in ranked if one.pole != ranked[0].pole]
    return [one for one in chain(*zip_longest(first, other)) if one][:count]


def around_word(mention: CitedMention | Evidence, reach: int = 10_000) -> tuple[str, str, str]:
    """The sentence before the word, the word, and the rest. A long side is cut at a space."""
    end = mention.start + len(mention.word)
    before, after = mention.sentence[: mention.start], mention.sentence[end:]
    if len(before) > reach:
        before = "… " + before[-reach:].partition(" ")[2]
    if len(after) > reach:
        after = after[:reach].rpartition(" ")[0] + " …"
    return before, mention.word, after
