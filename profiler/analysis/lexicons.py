"""Read the user's own lexicon."""

from pathlib import Path

from crawler.files.opening import extension, read_text
from crawler.files.tables import read_table
from lexicon.markers import Lexicon, default_lexicon


def read_lexicon(path: str | Path | None) -> Lexicon:
    """A table of words and loadings, or a LIWC ``.dic`` file. With None, the product's own."""
    if path is None:
        return default_lexicon()
    from lexicon.custom import lexicon_from_dic, lexicon_from_rows

    path = Path(path)
    if extension(path) == ".dic":
        return lexicon_from_dic(read_text(path), str(path))
    rows = read_table(path, [("word", "term", "adjective", "marker")])
    return lexicon_from_rows((row.place, row.cells) for row in rows)
