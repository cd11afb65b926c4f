"""Read the user's own lexicon."""

from crawler.files.frames import TableSource, read_rows, table_name
from crawler.files.opening import extension, read_text
from lexicon.markers import Lexicon, default_lexicon


def read_lexicon(path: TableSource | None) -> Lexicon:
    """A table of words and loadings, or a LIWC ``.dic`` file. With None, the product's own."""
    if path is None:
        return default_lexicon()
    from lexicon.custom import WORD_COLUMNS, lexicon_from_dic, lexicon_from_rows

    if extension(file := table_name(path)) == ".dic":
        return lexicon_from_dic(read_text(file), str(file))
    rows = read_rows(path, [WORD_COLUMNS])
    return lexicon_from_rows((row.place, row.cells) for row in rows)
