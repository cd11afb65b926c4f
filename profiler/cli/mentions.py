"""Commands that list what was read: `statements`, `mentions` and `lexicon`."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from crawler.errors import UserError
from profiler.cli import choices
from profiler.cli.app import JsonOption, app
from profiler.cli.corpus import Corpus, on_corpus
from profiler.cli.terminal import print_json, print_paragraph, print_table
from profiler.progress import printable, say

if TYPE_CHECKING:
    from profiler.analysis.biography import CitedMention, CitedStatement

Cited = TypeVar("Cited", "CitedMention", "CitedStatement")


@app.command()
@on_corpus
def statements(
    corpus: Corpus,
    people: choices.NamesArgument = None,
    everyone: choices.AllOption = False,
    names: choices.NamesOption = None,
    name: choices.SubjectOption = "",
    lexicon: choices.LexiconOption = None,
    reader: choices.ReaderOption = "shipped",
    as_json: JsonOption = False,
) -> None:
    """List the sentences that tell what people are like, with their facets and poles."""
    from profiler.analysis import listing
    from profiler.analysis.lexicons import read_lexicon

    asked = choices.people_asked(people, names, everyone, corpus)
    markers, finder = read_lexicon(lexicon), choices.reader_of(reader)
    if people == choices.STANDARD_INPUT and not names:
        piped = listing.text_statements(
            choices.piped_text(corpus), name, reader=finder, lexicon=markers
        )
        _show(piped, "statements", _print_statement, as_json)
        return
    with corpus.opened() as database:
        chosen = None if asked is None else [query.get(database) for query in asked]
        found = listing.statements(
            database, chosen, reader=finder, lexicon=markers, selection=corpus.selection
        )
        _show(found, "statements", _print_statement, as_json)


@app.command()
@on_corpus
def mentions(
    corpus: Corpus,
    people: choices.NamesArgument = None,
    everyone: choices.AllOption = False,
    names: choices.NamesOption = None,
    name: choices.SubjectOption = "",
    described: Annotated[
        bool, typer.Option("--described", help="Only those that describe the person.")
    ] = False,
    lexicon: choices.LexiconOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the trait words in people's biographies, and whom each is about."""
    from profiler.analysis import listing
    from profiler.analysis.lexicons import read_lexicon

    asked = choices.people_asked(people, names, everyone, corpus)
    markers = read_lexicon(lexicon)
    if people == choices.STANDARD_INPUT and not names:
        _show_mentions(
            listing.text_mentions(choices.piped_text(corpus), name, lexicon=markers),
            described,
            as_json,
        )
        return
    with corpus.opened() as database:
        found = None if asked is None else [query.get(database) for query in asked]
        _show_mentions(
            listing.mentions(database, found, lexicon=markers, selection=corpus.selection),
            described,
            as_json,
        )


@app.command("lexicon")
def look_up(
    word: Annotated[str, typer.Argument(metavar="WORD")],
    lexicon: choices.LexiconOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what is known of a word: its trait, its loadings, and where they come from."""
    from difflib import get_close_matches

    from lexicon.traits import TRAITS
    from profiler.analysis.lexicons import read_lexicon
    from profiler.traits import title

    markers = read_lexicon(lexicon)
    marker = markers.lookup(word.strip())
    if marker is None:
        near = get_close_matches(word.casefold(), markers)
        hint = f" Near it: {', '.join(near)}." if near else ""
        raise UserError(f'"{word}" is not in the lexicon.{hint}')
    loadings = dict(zip(TRAITS, marker.loadings, strict=True))
    pole = "high" if marker.loading > 0 else "low"
    if as_json:
        print_json(vars(marker) | {"loadings": loadings, "trait": marker.trait, "pole": pole})
        return
    origins = {
        "published": "published by Saucier and Goldberg (1996)",
        "derived": "derived" + f' from "{marker.basis}"' * bool(marker.basis) + ", so an estimate",
        "user": f"from {lexicon}",
    }
    trait = title(marker.trait).lower()
    print(
        printable(
            f"{marker.word} ({marker.part_of_speech}): {pole} {trait}, {origins[marker.tier]}\n"
        )
    )
    print_table(
        ["Trait", "Loading"], [[title(key), f"{value:+.2f}"] for key, value in loadings.items()]
    )


def _show_mentions(found: "Iterable[CitedMention]", described: bool, as_json: bool) -> None:
    from profiler.analysis.biography import SIGNS
    from profiler.cli.profile_text import mention_line

    shown = (one for one in found if one.about in SIGNS or not described)
    _show(shown, "mentions", lambda one: print(mention_line(one)), as_json)


def _print_statement(one: "CitedStatement") -> None:
    from profiler.cli.profile_text import highlighted

    facets = ", ".join(f"{own.pole} {own.facet}" for own in one.facets)
    place = f", {one.locator}" if one.locator else ""
    print(printable(f"  {facets} ({one.kind}, {one.confidence:.2f}{place})"))
    print_paragraph(highlighted(one.sentence, one.markers), "    ")


def _show(found: Iterable[Cited], noun: str, show: Callable[[Cited], None], as_json: bool) -> None:
    groups = 0
    for heading, group in groupby(found, lambda one: (one.name, one.url)):
        groups += 1
        if any(heading) and not as_json:
            print(printable("\n" + "  ".join(heading)))
        for one in group:
            (print_json if as_json else show)(one)
    if not groups:
        say(f"No {noun} were found.")
