"""Profiles and mentions as people read them in a terminal."""

import sys
from collections.abc import Sequence

import typer

from profiler.analysis.biography import CitedMention, Highlight
from profiler.cli.terminal import print_paragraph
from profiler.profiles.records import Profile, TraitScore
from profiler.profiles.wording import around_word, both_ways
from profiler.progress import counted, printable
from profiler.traits import POLES, title

_SENTENCES_A_TRAIT = 3
_WORDS_EACH_WAY = 4
_DESCRIPTIONS = 25
_SCALE_STEPS = 20
_REACH = 110


def print_profile(profile: Profile) -> None:
    identity = f" ({profile.id})" if profile.id else ""
    print(_bold(printable(profile.name or "Unnamed text") + identity))
    print(
        f"{counted(profile.words, 'word')} from {counted(len(profile.sources), 'source')}, "
        f"with {counted(profile.described, 'description')} of the person"
    )
    if profile.descriptions:
        used = [word + f" ×{count}" * (count > 1) for word, count in profile.descriptions.items()]
        more = ", …" * (len(used) > _DESCRIPTIONS)
        print_paragraph(printable(f"Described as: {', '.join(used[:_DESCRIPTIONS])}{more}"))
    if profile.traits is None:
        print(f"No scores: {profile.reason}.")
    for trait, score in (profile.traits or {}).items():
        _print_trait(trait, score, list(profile.sources))
    if profile.reading and profile.statements:
        print("\nThe statements alone, from -1 to 1, with 95% intervals")
        for trait, mean in profile.reading.items():
            print(f"  {title(trait):<21}{mean:+.2f}")
    if any(profile.sources):
        print("\nSources")
        for number, url in enumerate(profile.sources, 1):
            print(f"  [{number}] {printable(url)}")
    print()


def mention_line(mention: CitedMention) -> str:
    place = f" ({mention.locator})" if mention.locator else ""
    return f"  {mention.about:<13}{_highlighted(mention)}{printable(place)}"


def _print_trait(trait: str, score: TraitScore, sources: list[str]) -> None:
    low, high = POLES[trait]
    first, point, last = (
        round(value * _SCALE_STEPS)
        for value in (score.interval[0], score.probability, score.interval[1])
    )
    marks = ["━" if first <= step <= last else "·" for step in range(_SCALE_STEPS + 1)]
    marks[point] = "●"
    result = _bold(f"{title(trait):<20} {score.probability:.2f} {score.verdict:<8}")
    print(f"\n{result}{low:>12} {''.join(marks)} {high}")
    parts = ", ".join(f"{part} {value:+.2f}" for part, value in score.parts.items())
    print(f"  Log-odds {score.score:+.2f} ± {score.standard_error:.2f}: {parts}")
    for one in both_ways(score.evidence, trait, _SENTENCES_A_TRAIT):
        place = ", ".join(filter(None, [str(sources.index(one.url) + 1), printable(one.locator)]))
        sign = "+" if one.pole == "high" else "−"
        print_paragraph(
            highlighted(one.sentence, one.markers) + f" [{place}]" * bool(one.url), f"  {sign} "
        )
    towards = {
        high: [word for word, weight in score.words.items() if weight > 0],
        low: [word for word, weight in score.words.items() if weight < 0],
    }
    topics = [
        f"{pole}: {', '.join(words[:_WORDS_EACH_WAY])}" for pole, words in towards.items() if words
    ]
    if topics:
        print_paragraph(printable("Topic words towards " + "; towards ".join(topics)), "  ")


def highlighted(sentence: str, markers: Sequence[Highlight]) -> str:
    """A whole sentence on one line, with its markers standing out."""
    pieces, end = [], 0
    for one in markers:
        pieces += [printable(sentence[end : one.start]), _marked(one.word)]
        end = one.start + len(one.word)
    return " ".join("".join([*pieces, printable(sentence[end:])]).split())


def _marked(word: str) -> str:
    word = printable(word)
    return typer.style(word, bold=True, underline=True) if sys.stdout.isatty() else f"*{word}*"


def _highlighted(mention: CitedMention) -> str:
    before, word, after = map(printable, around_word(mention, _REACH))
    return " ".join((before + _marked(word) + after).split())


def _bold(text: str) -> str:
    return typer.style(text, bold=True) if sys.stdout.isatty() else text
