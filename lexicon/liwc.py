"""LIWC's .dic format, with the conditional entries of its 2007 and 2015 dictionaries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lexicon.errors import LexiconError

_DECLARATION = re.compile(r"(\d{1,9})\s+(\S.*?)(?: \([^()]{5,}\))?")
# LIWC2007: "<of>131/125" is 131 before "of" and else 125. "(02 134)125/464" is 125 after a word of
# category 2 or 134 and else 464.
_CODE = re.compile(
    r"(?:<(?P<next>[^<>]{1,60})> ?|\((?P<after>[\d\s]{1,200})\) ?)?"
    r"(?P<then>\d{1,9})(?:/(?P<otherwise>\d{1,9}))?"
)
_CODES = re.compile(rf"(?:[\s,]+{re.sub(r'[?]P<[a-z]+>', '?:', _CODE.pattern)})++[\s,]*")
# LIWC2015: "(discrep) like*" is "like…" after a word of that category, or after that word.
_AFTER = re.compile(r"\(([^()]+)\) (\S.*)")


class Entry(NamedTuple):
    #: Where it was read, for messages: ``words.csv line 4``.
    place: str
    term: str
    category: str
    weight: float
    #: For a phrase that stands for a word in a context: what the word alone weighs there.
    replaces: float = 0.0


class _Condition(NamedTuple):
    """A word's categories in one context."""

    place: str
    term: str
    following: str
    after: tuple[str, ...]
    gained: list[str]
    lost: list[str]


def dic_entries(text: str, source: str) -> list[Entry]:
    """Every term in each of its categories. A word with a condition becomes phrases."""
    names: dict[int, str] = {}
    entries: list[Entry] = []
    conditions: list[_Condition] = []
    dividers = 0
    for number, raw in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        place, line = f"{source} line {number}", raw.strip()
        if line == "%":
            dividers += 1
        elif line and dividers == 1:
            # LIWC puts a long name in brackets after the short one.
            if not (declared := _DECLARATION.fullmatch(line)):
                raise LexiconError(f"{place}: expected a category's number and name")
            names[int(declared[1])] = declared[2]
        elif line and dividers > 1:
            term, categories, contexts = _read_line(place, line.lower(), names)
            entries += [Entry(place, term, category, 1.0) for category in categories]
            conditions += contexts
    if not entries and not conditions:
        raise LexiconError(
            f"{source} is not a LIWC dictionary: it needs numbered categories between two lines "
            'of "%", and then words, each with the numbers of its categories'
        )
    return with_contexts(entries, names) + list(_in_context(conditions, entries))


def with_contexts(entries: Sequence[Entry], names: Mapping[int, str]) -> list[Entry]:
    """Entries, with each one like ``(discrep) like*`` as the phrases that it stands for."""
    members = _members(entries)
    own = {(entry.term, entry.category): entry.weight for entry in entries}
    expanded = []
    for entry in entries:
        if not (found := _AFTER.fullmatch(entry.term)):
            expanded.append(entry)
            continue
        name, term = found[1].strip(), found[2]
        if name.isdecimal():
            name = _short(_name(entry.place, name[:9], names))
        replaces = own.get((term, entry.category), 0.0)
        expanded += [
            entry._replace(term=f"{word} {term}", replaces=replaces)
            for word in members.get(name, [name])
        ]
    return expanded


def _read_line(
    place: str, line: str, names: Mapping[int, str]
) -> tuple[str, list[str], list[_Condition]]:
    """A term, its categories where no condition holds, and its conditions."""
    # A tab ends the term, which may itself end in a number. Without tabs, the numbers do.
    gaps = re.finditer(r"\t" if "\t" in line else r"\s", line[:200])
    at = next((gap.start() for gap in gaps if _CODES.fullmatch(line, gap.start())), 0)
    term = " ".join(line[:at].split())
    if not term.strip("*") or "\t" in line[:at].strip():
        raise LexiconError(f"{place}: expected a word and then the numbers of its categories")
    categories = []
    contexts: dict[tuple[str, str], _Condition] = {}
    for code in _CODE.finditer(line, at):
        then = _name(place, code["then"], names)
        otherwise = [_name(place, code["otherwise"], names)] if code["otherwise"] else []
        key = (code["next"] or "").strip(), code["after"] or ""
        if not any(key):
            if otherwise:
                raise LexiconError(f'{place}: "{code[0]}" needs a condition, as in <of>{code[0]}')
            categories.append(then)
            continue
        after = tuple(_short(_name(place, number, names)) for number in key[1].split())
        condition = contexts.setdefault(key, _Condition(place, term, key[0], after, [], []))
        condition.gained.append(then)
        condition.lost.extend(otherwise)
    lost = [name for condition in contexts.values() for name in condition.lost]
    for condition in contexts.values():
        condition.gained.extend(categories)
    return term, categories + lost, list(contexts.values())


def _in_context(conditions: Sequence[_Condition], entries: Sequence[Entry]) -> Iterator[Entry]:
    members = _members(entries)
    for place, term, following, after, gained, lost in conditions:
        alone = {entry.category for entry in entries if entry.term == term}
        before = sorted({word for name in after for word in members.get(name, ())})
        for phrase in [f"{term} {following}"] if following else [f"{w} {term}" for w in before]:
            for category in sorted({*alone, *gained}):
                weight = float(category in gained or category not in lost)
                yield Entry(place, phrase, category, weight, float(category in alone))


def _members(entries: Sequence[Entry]) -> dict[str, list[str]]:
    """The single words of each category."""
    members = defaultdict(list)
    for entry in entries:
        if " " not in entry.term:
            members[_short(entry.category)].append(entry.term)
    return members


def _short(category: str) -> str:
    return category.partition(" (")[0].lower()


def _name(place: str, number: str, names: Mapping[int, str]) -> str:
    if int(number) not in names:
        raise LexiconError(f"{place}: category {int(number)} is not declared at the top")
    return names[int(number)]
