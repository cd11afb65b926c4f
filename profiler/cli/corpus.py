"""The options that every command on stored biographies shares."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from profiler.cli.app import DatabaseOption, SchedulerOption

if TYPE_CHECKING:
    from profiler.database import Database
    from profiler.selection import Selection


@dataclass(frozen=True)
class Corpus:
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN=VALUE", help='Only the people with this value, or "born>1850".'
        ),
    ] = None
    source: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this site or file.")
    ] = None
    section: Annotated[
        list[str] | None, typer.Option(metavar="HEADING", help="Only text under this heading.")
    ] = None
    skip_section: Annotated[
        list[str] | None, typer.Option(metavar="HEADING", help="No text under this heading.")
    ] = None
    before: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only pages dated before this.")
    ] = None
    after: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only pages dated after this.")
    ] = None
    scheduler: SchedulerOption = None
    db: DatabaseOption = None

    @cached_property
    def selection(self) -> "Selection":
        from profiler.selection import Selection

        lists = (self.where, self.source, self.section, self.skip_section)
        where, sources, sections, skipped = (given or () for given in lists)
        return Selection(where, sources, sections, skipped, self.before, self.after)

    @contextmanager
    def opened(self) -> Iterator["Database"]:
        from profiler.database import Database
        from profiler.parallel import use_scheduler

        with Database(self.db) as database, use_scheduler(self.scheduler):
            yield database


def on_corpus(command: Callable[..., None]) -> Callable[..., None]:
    """Add the fields of `Corpus` to a command's options, and pass them as its first argument."""
    shared = inspect.signature(Corpus).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def run(**options: Any) -> None:
        command(Corpus(**{name: options.pop(name) for name in shared}), **options)

    parameters = [*own, *shared.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in parameters}
    return run
