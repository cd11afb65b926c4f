"""Profiles and mentions as people read them in a terminal."""

import shutil
import sys
from collections.abc import Mapping, Sequence

import typer

from lexicon.traits import TRAITS
from profiler.analysis.biography import CitedMention, Highlight
from profiler.cli.terminal import print_paragraph
from profiler.models.model import Model
from profiler.profiles import quotations, wording
from profiler.profiles.records import Evidence, Portion, Profile, Score, TraitScore
from profiler.progress import abridged, listed, printable
from profiler.traits import POLES, title

_SENTENCES_A_TRAIT = 3
_DISAGREEMENTS = 3
_WORDS_EACH_WAY = 4
_DESCRIPTIONS = 25
_SCALE_STEPS = 16
_TITLE_WIDTH = 21
_REACH = 110


def print_profile(profile: Profile, model: Model) -> None:
    _print_lead(profile)
    fitted = model.scorer.needs.labels
    if profile.traits:
        _print_traits(profile, profile.traits, model)
    if profile.traits and any(facet.statements for facet in profile.facets.values()):
        _print_facets(profile)
    _print_evidence(profile, fitted=fitted)
    _print_sources(profile)
    if profile.traits and fitted:
        _print_parts(profile.traits)
    elif profile.traits and profile.statements:
        _print_heading("Scores, as log-odds with 95% intervals")
        for trait, score in profile.traits.items():
            _print_row(title(trait), wording.log_odds(score))
    elif profile.reading and profile.statements:
        _print_heading("The statements' balance, from -1 to 1, with 95% intervals")
        for trait, mean in profile.reading.items():
            _print_row(title(trait), f"{mean:+.2f}")
    print()


def _print_lead(profile: Profile) -> None:
    identity = ", ".join(filter(None, [wording.identity(profile), profile.id]))
    name = _bold(printable(profile.name or "Unnamed text"))
    print(f"{name} ({printable(identity)})" if identity else name)
    print(wording.extent(profile))
    unscored = profile.reason and f"No scores: {profile.reason}."
    missing = " ".join(profile.missing_sources.values())
    lacking = missing and f"This profile lacks a source. {missing}"
    for paragraph in filter(None, [unscored, " ".join(profile.summary), profile.advice, lacking]):
        print()
        _print_text(paragraph)


def _print_traits(profile: Profile, traits: Mapping[str, TraitScore], model: Model) -> None:
    fitted = model.scorer.needs.labels
    _print_heading("Predicted traits" if fitted else "Traits")
    if fitted:
        _print_text(wording.purpose(model), "  ")
    for trait, score in traits.items():
        low, high = POLES[trait]
        shown = fitted or score.statements
        scale = _scale(score) if shown else "·" * (_SCALE_STEPS + 1)
        plain = fitted or score.verdict != "unclear"
        result = score.verdict if plain else wording.result(trait, score)
        _print_row(title(trait), f"{_bold(f'{result:<16}')}{low:>11} {scale} {high}")
        if shown:
            basis = wording.chance(score) if fitted else wording.tally(trait, score)
            _print_row("", f"{basis}; {wording.percentile(score.percentile)}")
    if fitted or profile.statements:
        dot = "the chance of a high label" if fitted else "the balance of the statements"
        key = f"● is {dot}, and ━ its 95% interval. Percentiles are among {profile.reference}."
        _print_text(key, "  ")


def _scale(score: Score) -> str:
    first, point, last = (
        round(value * _SCALE_STEPS)
        for value in (score.interval[0], score.probability, score.interval[1])
    )
    marks = ["━" if first <= step <= last else "·" for step in range(_SCALE_STEPS + 1)]
    marks[point] = "●"
    return "".join(marks)


def _print_facets(profile: Profile) -> None:
    _print_heading("Facets, from the statements")
    for facet, score in profile.facets.items():
        if score.statements:
            result = f"{wording.result(facet, score):<16}"
            _print_row(title(facet), f"{result} {wording.tally(facet, score)}")
    if silent := [facet for facet, score in profile.facets.items() if not score.statements]:
        _print_text(f"Nothing said: {listed(silent)}.", "  ")


def _print_evidence(profile: Profile, *, fitted: bool) -> None:
    for trait in TRAITS:
        score = (profile.traits or {}).get(trait)
        own = score.evidence if score and not fitted else ()
        if shown := quotations.clearest_of_trait(profile, trait, own, _SENTENCES_A_TRAIT):
            _print_heading(f"What is said of {title(trait).lower()}")
            for one in shown:
                _print_quotation(one)
    if profile.descriptions:
        used = [
            f"{word} ×{count}" if count > 1 else word
            for word, count in profile.descriptions.items()
        ]
        _print_heading("Words used of the person")
        _print_text(", ".join(abridged(used, _DESCRIPTIONS)), "  ")


def _print_quotation(evidence: Evidence) -> None:
    sign = "+" if evidence.pole == "high" else "−"
    print_paragraph(highlighted(evidence.sentence, evidence.markers), f"  {sign} ")
    origin = ", ".join(filter(None, [evidence.source, wording.place(evidence)]))
    cited = filter(None, [wording.reading_of(evidence), evidence.kind, origin])
    _print_text(f"({'; '.join(cited)})", " " * 6)


def _print_sources(profile: Profile) -> None:
    if not any(profile.sources):
        return
    _print_heading("Sources")
    for number, source in enumerate(profile.by_source, 1):
        line = f"{source.name}, {wording.dates(source)}: {wording.size(source)}"
        _print_text(line, f"  {number}. ")
        for url in source.urls:
            if url != source.name:
                print(f"     {printable(url)}")
    if not (profile.traits and profile.statements):
        return
    numbered = {f"Source {number}": one for number, one in enumerate(profile.by_source, 1)}
    _print_portions("source", numbered)
    _print_portions("period", {one.name: one for one in profile.by_period})
    if profile.disagreements:
        _print_heading("Where the sources disagree")
    for disagreement in profile.disagreements[:_DISAGREEMENTS]:
        print(f"  {wording.dispute(disagreement)}")
        _print_quotation(disagreement.high)
        _print_quotation(disagreement.low)
    if rest := [one.facet or one.trait for one in profile.disagreements[_DISAGREEMENTS:]]:
        _print_text(f"They also disagree on {listed(rest)}. --html shows every sentence.", "  ")


def _print_portions(unit: str, portions: Mapping[str, Portion]) -> None:
    """A column each, in as many blocks as the terminal's width asks for."""
    if len(portions) < 2:
        return
    _print_heading(f"The statements by {unit}, as log-odds with 95% intervals")
    columns = [[name, *map(_cell, one.traits.values())] for name, one in portions.items()]
    width = max(len(cell) for column in columns for cell in column) + 2
    abreast = max(1, (shutil.get_terminal_size((100, 24)).columns - _TITLE_WIDTH) // width)
    for first in range(0, len(columns), abreast):
        block = columns[first : first + abreast]
        for name, *cells in zip(["", *map(title, TRAITS)], *block, strict=True):
            _print_row(name, "".join(cell.ljust(width) for cell in cells).rstrip())


def _cell(score: Score) -> str:
    if not score.statements:
        return score.support
    return f"{wording.log_odds(score, 1)} {score.verdict}".removesuffix(" unclear")


def _print_parts(traits: Mapping[str, TraitScore]) -> None:
    _print_heading("The predictions as log-odds with 95% intervals, and what moved them")
    for trait, score in traits.items():
        _print_row(title(trait), wording.log_odds(score))
        parts = [f"{part} {value:+.2f}" for part, value in score.parts.items() if value]
        _print_text(", ".join(parts), " " * 4)
        for pole, words in zip(POLES[trait], quotations.weighed_words(score), strict=True):
            if words:
                _print_text(f"towards {pole}: {', '.join(list(words)[:_WORDS_EACH_WAY])}", " " * 4)


def mention_line(mention: CitedMention) -> str:
    """A long sentence is cut at a space, on either side of its word."""
    before = mention.sentence[: mention.start]
    after = mention.sentence[mention.start + len(mention.word) :]
    if len(before) > _REACH:
        before = "… " + before[-_REACH:].partition(" ")[2]
    if len(after) > _REACH:
        after = after[:_REACH].rpartition(" ")[0] + " …"
    marker = Highlight(mention.marker, mention.word, len(before))
    sentence = highlighted(before + mention.word + after, [marker])
    place = f" ({mention.locator})" if mention.locator else ""
    return f"  {mention.about:<13}{sentence}{printable(place)}"


def highlighted(sentence: str, markers: Sequence[Highlight]) -> str:
    """A whole sentence on one line, with its markers standing out."""
    pieces = [(printable(text), marked) for text, marked in quotations.pieces(sentence, markers)]
    return " ".join("".join(_marked(text) if marked else text for text, marked in pieces).split())


def _print_heading(text: str) -> None:
    print(f"\n{_bold(text)}")


def _print_row(name: str, text: str) -> None:
    print(f"  {name:<{_TITLE_WIDTH}}{text}")


def _print_text(text: str, indent: str = "") -> None:
    print_paragraph(printable(text), indent)


def _marked(word: str) -> str:
    return typer.style(word, bold=True, underline=True) if sys.stdout.isatty() else f"*{word}*"


def _bold(text: str) -> str:
    return typer.style(text, bold=True) if sys.stdout.isatty() else text
