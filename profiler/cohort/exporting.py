"""Write a cohort as the files that a reviewer needs. The same database gives the same bytes."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from crawler.errors import UserError
from crawler.files.tables import Row, read_table
from profiler.analysis.corrections import wording_of
from profiler.analysis.pipeline import analyse
from profiler.analysis.store import codings_in
from profiler.cohort.mention_sheet import coded_mentions, mention_id, write_mention_sample
from profiler.cohort.methods import methods_text
from profiler.cohort.report import draft_report, figures_of
from profiler.cohort.rows import TABLES
from profiler.cohort.statement_sheet import (
    CodedSentence,
    coded_sentences,
    draw_sentences,
    statement_id,
    write_statement_sample,
)
from profiler.cohort.study import Cohort
from profiler.database import Database
from profiler.render.output import replacing_in, write_csv, write_text

Coded = TypeVar("Coded")

REPORT, METHODS = "report.html", "methods.md"
MENTION_SAMPLE, STATEMENT_SAMPLE = "sample.csv", "statement_sample.csv"
#: All but the figures, whose names depend on the study.
FILES = [REPORT, METHODS, *(f"{name}.csv" for name in TABLES), MENTION_SAMPLE, STATEMENT_SAMPLE]


def export(
    db: Database, cohort: Cohort, folder: str | Path, *, sample: int = 0, seed: int = 0
) -> list[Path]:
    """Write all the files or none, and with `sample` two blind sheets of that many rows too."""
    folder = Path(folder)
    _protect_coding(db, folder, sample=bool(sample))
    with replacing_in(folder, figures_of(folder / REPORT)) as drafts:
        for name, rows_of in TABLES.items():
            columns, rows = rows_of(cohort)
            cells = (map(row.get, columns) for row in rows)
            write_csv(drafts / f"{name}.csv", columns, cells, bom=True)
        write_text(drafts / METHODS, methods_text(cohort))
        if sample:
            mentions = [one for member in cohort.members for one in member.mentions]
            write_mention_sample(drafts / MENTION_SAMPLE, mentions, sample, seed)
            people, draw = (
                [one.person for one in cohort.members],
                partial(draw_sentences, sample, seed),
            )
            drawn = analyse(db, people, draw, cohort.analyser, cohort.selection)
            write_statement_sample(drafts / STATEMENT_SAMPLE, drawn, sample)
        figures = draft_report(cohort, drafts / REPORT)
        names = [*(name for name in FILES if (drafts / name).exists()), *figures]
    return [folder / name for name in names]


def _protect_coding(db: Database, folder: Path, *, sample: bool) -> None:
    """An export must not write over notes, or over coding that `recode` has not read yet."""
    for name, read in [(MENTION_SAMPLE, coded_mentions), (STATEMENT_SAMPLE, coded_sentences)]:
        if sample and _codings_in(folder / name, read):
            raise UserError(
                f"{folder / name} has been coded. Move it away, or export without --sample."
            )
    mentions = _codings_in(folder / "mentions.csv", coded_mentions)
    sentences = _codings_in(folder / "statements.csv", coded_sentences)
    rows = db.query(
        "SELECT name, sentence, start, about FROM corrections JOIN people ON id = person_id"
    )
    kept = {(mention_id(*row[:3]), row["about"]) for row in rows}
    _refuse(
        folder / "mentions.csv",
        notes=any(one.has_notes for one in mentions),
        unsaved=any(o.is_users and (o.row["mention"], o.about) not in kept for o in mentions),
    )
    _refuse(
        folder / "statements.csv",
        notes=any(one.has_notes for one in sentences),
        unsaved=not _are_stored(db, [one for one in sentences if one.is_users]),
    )


def _codings_in(path: Path, read: Callable[[Iterable[Row]], Iterator[Coded]]) -> list[Coded]:
    try:
        return list(read(read_table(path, ["name", "sentence"]))) if path.is_file() else []
    except UserError as error:
        raise UserError(f"{path} has been edited, so move it away first. {error}") from None


def _are_stored(db: Database, codings: Iterable[CodedSentence]) -> bool:
    rows = db.query(
        "SELECT name, sentence, kind, facets FROM statement_corrections "
        "JOIN people ON id = person_id"
    )
    stored = {
        statement_id(name, sentence): (wording_of(sentence), kind, set(codings_in(facets)))
        for name, sentence, kind, facets in rows
    }

    def is_stored(one: CodedSentence) -> bool:
        own = stored.get(one.row["statement"])
        if own and one.kind in ("", own[1]) and set(one.facets) == own[2]:
            return True
        # A sentence that was added has no id, and may have been given only in part.
        wording = wording_of(one.row["sentence"])
        return any(
            wording in whole and one.kind in ("", kind) and set(one.facets) == facets
            for whole, kind, facets in stored.values()
        )

    return all(map(is_stored, codings))


def _refuse(path: Path, *, notes: bool, unsaved: bool) -> None:
    if notes:
        raise UserError(f"{path} has columns of your own. Move it away, or choose another --out.")
    if unsaved:
        raise UserError(
            f"{path} has coding that is not in the database. Keep it with `profiler recode`, or "
            "move the file away."
        )
