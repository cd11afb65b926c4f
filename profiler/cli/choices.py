"""The options by which a command is told whom to cover, and with which model and lexicon."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from crawler.errors import UserError
from profiler.cli.corpus import Corpus

if TYPE_CHECKING:
    from crawler.corpus.queries import Query
    from profiler.analysis.finders import Reader
    from profiler.models.model import Model

STANDARD_INPUT = ["-"]

NamesArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="NAME...", help="Names or Wikidata ids, or - for text on standard input."
    ),
]
LabelsArgument = Annotated[
    Path, typer.Argument(metavar="LABELS", help="A table of `name` with `mbti`, `sloan` or traits.")
]
AllOption = Annotated[bool, typer.Option("--all", help="Everyone in the database.")]
NamesOption = Annotated[
    Path | None, typer.Option("--names", metavar="FILE", help="The people in this names file.")
]
SubjectOption = Annotated[
    str, typer.Option("--name", metavar="NAME", help="Whom the text on standard input is about.")
]
MethodOption = Annotated[
    str | None,
    typer.Option(
        "--method",
        metavar="M",
        help="portrait, full, described or paper. "
        "Scoring defaults to portrait, and learning to full.",
    ),
]
ModelOption = Annotated[
    Path | None, typer.Option("--model", metavar="FILE", help="A model from `profiler train`.")
]
LexiconOption = Annotated[
    Path | None,
    typer.Option("--lexicon", metavar="FILE", help="Your own markers: a table or .dic."),
]
ReaderOption = Annotated[
    Literal["shipped", "llm"],
    typer.Option(
        "--reader",
        case_sensitive=False,
        help="What finds the statements. llm sends masked text to $PROFILER_LLM_URL.",
    ),
]
ProtectOption = Annotated[
    bool, typer.Option(help="Correct the full method for gender, where that narrows its gaps.")
]


def model_of(method: str | None, path: Path | None) -> "Model":
    from profiler.models.methods import DEFAULT_METHOD, method_named
    from profiler.models.model import Model

    if path is None:
        return Model.shipped(method or DEFAULT_METHOD)
    model = Model.load(path)
    if method and method_named(method).name != model.method:
        raise UserError(f"{path} is a {model.method} model. Give --method or --model, not both.")
    return model


def reader_of(name: str) -> "Reader":
    if name == "llm":
        from profiler.analysis.llm.reader import LanguageModel

        return LanguageModel()
    from profiler.analysis.finders import READER

    return READER


def people_asked(
    names: list[str] | None, path: Path | None, everyone: bool, corpus: Corpus
) -> "list[Query] | None":
    """The names given and those in a names file, or None for everyone."""
    from crawler.corpus.queries import Query, read_names

    if everyone and (names or path):
        raise UserError("--all is everyone in the database. Give names or --all, not both.")
    if not (names or path or everyone or corpus.where):
        raise UserError('Give a name, such as "Ada Lovelace", or --names FILE, or --all.')
    return [*map(Query.of, names or []), *(read_names(path) if path else [])] or None


def piped_text(corpus: Corpus) -> str:
    from crawler.files.opening import MAX_TEXT_CHARACTERS
    from profiler.selection import EVERYTHING

    if corpus.selection != EVERYTHING:
        raise UserError("Text on standard input has no sources, sections or dates to choose by.")
    data = sys.stdin.buffer.read(MAX_TEXT_CHARACTERS + 1)
    if len(data) > MAX_TEXT_CHARACTERS:
        raise UserError(f"Standard input has over {MAX_TEXT_CHARACTERS:,} bytes. Split the text.")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeError:
        raise UserError(
            "Standard input is not UTF-8. Convert it, or use `profiler import`."
        ) from None
