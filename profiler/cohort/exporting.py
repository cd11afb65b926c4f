"""Write a cohort as the files that a reviewer needs. The same database gives the same bytes."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from crawler.errors import UserError
from profiler.cohort.measurement import score_table
from profiler.cohort.members import Member
from profiler.cohort.methods import methods_text
from profiler.cohort.sheet import (
    CodedRow,
    mention_id,
    read_codings,
    write_blind_sample,
    write_sheet,
)
from profiler.cohort.study import Cohort
from profiler.database import Database
from profiler.profiles.rows import profile_columns, profile_row
from profiler.render.output import write_csv, write_text

FILES = ["scores.csv", "mentions.csv", "sources.csv", "methods.md", "sample.csv"]

_PAGE_FIELDS = ["url", "source", "title", "revision", "dated", "fetched_at", "text_hash", "licence"]


def export(
    db: Database, cohort: Cohort, folder: str | Path, *, sample: int = 0, seed: int = 0
) -> list[Path]:
    """Write the files, and with `sample` a blind sheet of that many mentions too."""
    scores, sheet, sources, methods, blind = paths = [Path(folder) / name for name in FILES]
    _refuse_unsaved_coding(db, sheet)
    if sample and _codings_in(blind):
        raise UserError(f"{blind} has been coded. Move it away, or export without --sample.")
    mentions = [mention for member in cohort.members for mention in member.mentions]
    _write_scores(cohort, scores)
    write_sheet(sheet, mentions)
    header = ["name", "id", *_PAGE_FIELDS, "words_used", "decision"]
    rows = (row for member in cohort.members for row in _source_rows(member))
    write_csv(sources, header, rows, bom=True)
    write_text(methods, methods_text(cohort))
    if sample:
        write_blind_sample(blind, mentions, sample, seed)
    return paths if sample else paths[:-1]


def _write_scores(cohort: Cohort, path: Path) -> None:
    traits = cohort.model.traits
    ours = [*profile_columns(traits), *(f"{trait}_cohort_percentile" for trait in traits)]
    theirs = sorted({column for member in cohort.members for column in member.columns})
    # The user's own "words" or "id" must not pass for the product's.
    header = [*ours[:2], *(f"own_{name}" if name in ours else name for name in theirs), *ours[2:]]
    ranked = np.sort(score_table([member.profile for member in cohort.members], traits), axis=0)
    rows = []
    for member in cohort.members:
        cells = profile_row(member.profile)
        for (trait, score), column in zip(
            (member.profile.traits or {}).items(), ranked.T, strict=False
        ):
            # The middle rank of equal scores, so that a lone person is at 50.
            rank = (
                column.searchsorted(score.score) + column.searchsorted(score.score, "right")
            ) / 2
            cells[f"{trait}_cohort_percentile"] = round(100 * float(rank) / len(column), 2)
        rows.append(
            [*map(cells.get, ours[:2]), *map(member.columns.get, theirs), *map(cells.get, ours[2:])]
        )
    write_csv(path, header, rows, bom=True)


def _source_rows(member: Member) -> Iterator[list[object]]:
    for page, words in member.pages:
        facts = [getattr(page, field) for field in _PAGE_FIELDS]
        yield [member.profile.name, member.profile.id, *facts, words, page.decision]


def _codings_in(path: Path) -> list[CodedRow]:
    try:
        return list(read_codings(path)) if path.is_file() else []
    except UserError as error:
        raise UserError(f"{path} has been edited, so move it away first. {error}") from None


def _refuse_unsaved_coding(db: Database, path: Path) -> None:
    """An export must not write over notes, or over coding that `recode` has not read yet."""
    codings = _codings_in(path)
    if any(coding.has_notes for coding in codings):
        raise UserError(f"{path} has columns of your own. Move it away, or choose another --out.")
    rows = db.query(
        "SELECT name, sentence, start, about FROM corrections JOIN people ON id = person_id"
    )
    kept = {(mention_id(*row[:3]), row["about"]) for row in rows}
    if any(one.is_users and (one.row["mention"], one.about) not in kept for one in codings):
        raise UserError(
            f"{path} has coding that is not in the database. Keep it with `profiler recode`, or "
            "move the file away."
        )
