"""Users' own word lists, as rows of a table or in LIWC's .dic format."""

import math
import re
from collections.abc import Iterable, Mapping

from lexicon.errors import LexiconError
from lexicon.liwc import Entry, dic_entries, with_contexts
from lexicon.markers import Lexicon, Marker, default_lexicon
from lexicon.traits import TRAITS
from lexicon.wordlists import word_list, word_pairs

#: Each row's place, such as "words.csv line 4", and its cells under lower-case headers.
Rows = Iterable[tuple[str, Mapping[str, str]]]
Categories = dict[str, dict[str, float]]

#: LIWC-22's .dicx files have the last two.
WORD_COLUMNS = ("word", "term", "adjective", "marker", "dicterm", "entry")

_CATEGORY_COLUMNS = ("category", "trait", "factor")
_WEIGHT_COLUMNS = (
    *("weight", "loading", "score", "association", "value", "strength", "rating"),
    *("coefficient", "coef", "beta", "correlation", "r"),
)
_POLE_COLUMNS = ("pole", "sign", "direction", "polarity", "keyed")
_SIGNED = re.compile(r"[-−+]\d*[.,]?\d+|\d*[.,]\d+")
_PATTERN = re.compile(r"/.+/|\*\w.*")


def lexicon_from_rows(rows: Rows) -> Lexicon:
    """Read a word column with either a column for each trait, or `trait` and a pole or weight."""
    rows = list(rows)
    parts = {_term(row): _cell(row, ("part_of_speech", "pos")) for _, row in rows}
    return _lexicon(_table_entries(rows, only_traits=True), parts)


def lexicon_from_dic(text: str, source: str) -> Lexicon:
    """Read a .dic file whose categories are named like `extraversion_high` or `introversion`."""
    return _lexicon(dic_entries(text, source), {})


def categories_from_rows(rows: Rows) -> Categories:
    """Read a term column with either a column for each category, or `category` and `weight`."""
    return _categories(_table_entries(list(rows), only_traits=False))


def categories_from_dic(text: str, source: str) -> Categories:
    """Read a .dic file with any categories. Each term has the weight 1."""
    return _categories(dic_entries(text, source))


def _categories(entries: list[Entry]) -> Categories:
    categories: Categories = {}
    for place, term, category, weight, replaces in entries:
        _check_term(place, term)
        # A study counts a phrase and also each word in it, so the phrase adds the difference.
        added = weight - replaces
        if added and categories.setdefault(category, {}).setdefault(term, added) != added:
            raise LexiconError(f'{place}: "{term}" already has another weight for {category}')
    return categories


def _lexicon(entries: list[Entry], parts_of_speech: Mapping[str, str]) -> Lexicon:
    loadings: dict[str, dict[str, float]] = {}
    for place, term, category, weight, _ in (entry for entry in entries if entry.weight):
        _check_term(place, term)
        if any(map(str.isalpha, term)) and not re.search("[a-zà-ÿ]", term):
            raise LexiconError(f'{place}: "{term}" is not a word in the Latin alphabet')
        if "*" in term[:-1]:
            raise LexiconError(f'{place}: in "{term}", only the last word may end in *')
        named = _trait_and_sign(category)
        if named is None:
            raise LexiconError(
                f'{place}: "{category}" names no trait. Use {", ".join(TRAITS)}, openness or '
                'neuroticism, with "high" or "low" if need be, as in extraversion_low.'
            )
        trait, loading = named[0], named[1] * weight
        if loadings.setdefault(term, {}).setdefault(trait, loading) != loading:
            raise LexiconError(f'{place}: "{term}" already has another loading on {trait}')
    return Lexicon(
        Marker(
            term,
            tuple(found.get(trait, 0.0) for trait in TRAITS),
            "user",
            _part_of_speech(term, parts_of_speech.get(term, "").lower()),
        )
        for term, found in loadings.items()
    )


def _check_term(place: str, term: str) -> None:
    if _PATTERN.fullmatch(term):
        raise LexiconError(f'{place}: "{term}" is a pattern. Only a * that ends a word is read.')


def _trait_and_sign(category: str) -> tuple[str, int] | None:
    words = re.findall(r"[a-z]+|[+\-−]$", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", category).lower())
    # An abbreviation counts only by itself or with a pole: "n_raters" is not neuroticism.
    alone = len(set(words) - word_list("low_poles") - word_list("high_poles")) == 1
    names = word_pairs("trait_names")
    named = [names[word] for word in words if word in names and (alone or len(word) > 3)]
    if len(set(named)) != 1:
        return None
    reversals = named[0].startswith("-") + any(word in word_list("low_poles") for word in words)
    return named[0].lstrip("-"), (-1) ** reversals


def _part_of_speech(term: str, given: str) -> str:
    for part in ("adjective", "adverb", "noun"):
        if given and part.startswith(given):
            return part
    if known := default_lexicon().lookup(term):
        return known.part_of_speech
    return "noun" if term.endswith(("ness", "ity", "ism", "ance", "ence", "tion")) else "adjective"


def _cell(row: Mapping[str, str], columns: tuple[str, ...]) -> str:
    return next((row[column].strip() for column in columns if row.get(column, "").strip()), "")


def _term(row: Mapping[str, str]) -> str:
    return " ".join(_cell(row, WORD_COLUMNS).lower().split())


def _table_entries(rows: list[tuple[str, Mapping[str, str]]], only_traits: bool) -> list[Entry]:
    entries = []
    for place, row in rows:
        if not any(cell.strip() for cell in row.values()):
            continue
        term = _term(row)
        if not term.strip("*"):
            raise LexiconError(f"{place}: no word in a column named {' or '.join(WORD_COLUMNS)}")
        weights = _weights(place, row, only_traits)
        entries += [Entry(place, term, category, weight) for category, weight in weights if weight]
    if not entries:
        where = f"{rows[0][0]}: " if rows else ""
        raise LexiconError(f"{where}the lexicon has no word with a weight other than 0")
    return with_contexts(entries, {})


def _weights(place: str, row: Mapping[str, str], only_traits: bool) -> list[tuple[str, float]]:
    columns = [column for column in row if column and column not in WORD_COLUMNS]
    traits = [column for column in columns if _trait_and_sign(column)]
    # A column "n" is a count, unless the other traits are single letters too.
    traits = [column for column in traits if column != "n" or "e" in traits]
    if category := _cell(row, _CATEGORY_COLUMNS):
        if not (only_traits and traits):
            return [(category, _signed_weight(place, row))]
    elif any(column in row for column in _CATEGORY_COLUMNS) and not traits:
        raise LexiconError(f'{place}: "{_term(row)}" has no trait or category')
    columns = traits if only_traits else columns
    if not columns:
        raise LexiconError(
            f"{place}: beside the words there must be a column for each trait or category, "
            "or a `trait` or `category` column with a `pole` or `weight`"
        )
    return [(column, _number(place, row[column])) for column in columns if row[column].strip()]


def _signed_weight(place: str, row: Mapping[str, str]) -> float:
    given, pole = _cell(row, _WEIGHT_COLUMNS), _cell(row, _POLE_COLUMNS).lower()
    if not (given or pole):
        _check_unweighted(place, row)
    weight = _number(place, given or "1")
    if not pole:
        return weight
    if pole not in word_list("low_poles") | word_list("high_poles"):
        raise LexiconError(f'{place}: "{pole}" is not a pole (+ or -, high or low)')
    return -abs(weight) if pole in word_list("low_poles") else abs(weight)


def _check_unweighted(place: str, row: Mapping[str, str]) -> None:
    """A word counts 1 only where nothing in its row could say otherwise."""
    for column, cell in row.items():
        if column in _WEIGHT_COLUMNS + _POLE_COLUMNS:
            raise LexiconError(f'{place}: "{_term(row)}" has no {column}')
        is_signed = _SIGNED.fullmatch(cell.strip()) or cell.strip().lower() in ("low", "-", "−")
        if is_signed and column not in WORD_COLUMNS + _CATEGORY_COLUMNS:
            raise LexiconError(
                f'{place}: "{cell}" under "{column}" looks like a weight or a pole. '
                "If it is, call the column `weight` or `pole`. If not, remove it."
            )


def _number(place: str, cell: str) -> float:
    try:
        number = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        number = 1.0 if cell.strip().lower() == "x" else math.nan
    if not math.isfinite(number):
        raise LexiconError(f'{place}: "{cell}" is not a number')
    return number
