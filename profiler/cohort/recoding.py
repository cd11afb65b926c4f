"""Read a coded sheet back, keep its corrections, and say how well coder and product agree."""

from crawler.errors import UserError
from crawler.files.frames import TableSource, read_rows, table_name
from lexicon.markers import Lexicon, default_lexicon
from lexicon.mentions import ABOUT
from profiler.analysis.finders import READER, Reader
from profiler.analysis.pipeline import Analyser
from profiler.cohort.kappa import CoderAgreement, StatementAgreement
from profiler.cohort.mention_recoding import recode_mentions
from profiler.cohort.mention_sheet import coded_mentions
from profiler.cohort.statement_recoding import recode_statements
from profiler.cohort.statement_sheet import NONE, coded_sentences
from profiler.database import Database


def recode(
    db: Database, path: TableSource, *, lexicon: Lexicon | None = None, reader: Reader = READER
) -> CoderAgreement | StatementAgreement:
    """`path` is a sheet of mentions or of statements, as a file or a data frame.

    Any fault in it is an error, and then no correction is kept.
    """
    rows, place = list(read_rows(path, [("name",)])), table_name(path)
    columns = rows[0].cells.keys() if rows else set()
    if columns >= {"about", "mention"}:
        if mentions := list(coded_mentions(rows)):
            return recode_mentions(db, mentions, lexicon or default_lexicon())
        raise UserError(f"{place} has no coded rows. Fill in `about` with {', '.join(ABOUT)}.")
    if rows and not columns >= {"sentence", "facets"}:
        raise UserError(
            f'{place} is not a coding sheet. One of statements has "sentence" and "facets", and '
            'one of mentions has "about" and "mention". `profiler export` writes both.'
        )
    if sentences := list(coded_sentences(rows)):
        return recode_statements(db, sentences, Analyser(mentions=False, reader=reader))
    raise UserError(
        f'{place} has no coded rows. Fill in `facets` with the likes of "compassion high", or '
        f'with "{NONE}".'
    )
