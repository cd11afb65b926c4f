"""The forms of a person's name: a catalogue's, a peer's titles, and those that texts use."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from crawler.people import Person, name_key, without_qualifier

#: Capitalised words in a row, with any initials, nicknames and particles among them.
NAME = re.compile(
    r"[A-ZÀ-ÞČŁŠŚŽ][\w'’]*+(?:[-–]\w++)*"
    r"(?:(?:(?<!\w{3})\.|(?<=Mrs|Rev|Gen|Col)\.)? (?:(?:d[aeiu]|de[lr]|v[ao]n|l[ae]|of|bin|ibn) )?"
    r"[\"“]?[A-ZÀ-ÞČŁŠŚŽ][\w'’]*+(?:[-–]\w++)*(?:[\"”](?= [A-Z]))?){0,7}"
)

_YEAR = r"(?:(?:ca?\.|approximately) ?)?(\d{1,4})\??( ?B\.? ?C\.?(?:E\.?)?)?"
_LIFE = re.compile(
    rf"(?:, *| +\(| +(?=\d{{4}}-))(?:(?:b\.|born) {_YEAR}|(?:{_YEAR})? ?[-–] ?(?:{_YEAR})?)\)?\.?$"
)
_ORDINAL = r"(?:(?:\d+(?:st|nd|rd|th|d)|first|second|third|fourth|fifth) )?"
_REGNAL = re.compile(r"[ivx]+")
_NUMERAL = re.compile(r"(?<!CHAPTER|Chapter)(?<=\w{3}) ([IVX]+)\b(?!\. ?[A-Z])")
_HONOURS = re.compile(r"(?<=[a-z])(?: [A-Z]{2,6})+$")
_MOST_ALIASES = 50


@cache
def words(kind: str) -> frozenset[str]:
    """A list from `words.toml`."""
    return frozenset(_word_lists()[kind].split())


@cache
def ranks() -> frozenset[str]:
    """Every word that may stand before a name without being part of it."""
    return words("titles") | words("lords") | words("ladies") | words("rulers")


def as_typed(person: Person) -> Person:
    """The person whom a user means by ``Austen, Jane, 1775-1817``: Jane Austen, with her years."""
    name, born, died = split_years(person.name)
    natural = _uninverted(name)
    if natural == person.name or not name_key(natural):
        return person
    return replace(
        person,
        # Years in brackets are how users tell namesakes apart, so such a name stays.
        name=person.name if natural == name and person.name.endswith(")") else natural,
        aliases=(*person.aliases, person.name, natural),
        born=person.born or born,
        died=person.died or died,
    )


def split_years(name: str) -> tuple[str, int | None, int | None]:
    """A name without the years at its end, and those years."""
    found = _LIFE.search(name)
    if not found:
        return name, None, None
    born, born_bc, died, died_bc = found[1] or found[3], found[2] or found[4], found[5], found[6]
    return (
        name[: found.start()],
        int(born) * (-1 if born_bc or died_bc else 1) if born else None,
        int(died) * (-1 if died_bc else 1) if died and len(died) >= len(born or "") - 1 else None,
    )


def peerage_names(name: str) -> list[str]:
    """What else a peer is called.

    >>> peerage_names("Arthur Wellesley, 1st Duke of Wellington")
    ['Arthur Wellesley', 'Duke of Wellington', 'Wellington']
    >>> peerage_names("Benjamin Disraeli, Earl of Beaconsfield")[-2:]
    ['Lord Beaconsfield', 'Beaconsfield']
    """
    found = _peerage().fullmatch(without_qualifier(name))
    if not found:
        return []
    own, rank, joint, place = (part or "" for part in found.groups())
    if not place[0].isupper() or not (own or joint):
        # Lord Byron, Count Basie and Earl Warren are all known by their last word as it is.
        return []
    names = [own] if " " in own else []
    names.append(f"{rank} {joint}{place}")
    if own.lower().startswith(tuple(words("rulers"))):
        return names
    if rank.lower() not in ("duke", "duchess", "count", "lord", "lady"):
        names.append(f"{'Lord' if rank.lower() in words('lords') else 'Lady'} {place}")
    return [*names, place]


def is_label(name: str) -> bool:
    """Whether a file's name, such as ``early life`` or ``chapter 1``, is nobody's."""
    found = re.findall(r"[^\W\d]+", name_key(name))
    return all(word in words("labels") or _REGNAL.fullmatch(word) for word in found)


@dataclass(frozen=True, slots=True)
class NameMatcher:
    """Tells whether a name in a text is this person's. All words are `name_key`'s."""

    #: Each of their names, without ranks and particles.
    forms: frozenset[tuple[str, ...]]
    surnames: frozenset[str]
    given: frozenset[str]
    #: Their own ranks, such as ``queen``.
    ranks: frozenset[str]
    #: The first letter of a first name that is only given as that: C. S. Lewis.
    initial: str
    #: A ruler's number, such as ``viii``.
    numerals: frozenset[str]

    @classmethod
    @lru_cache(maxsize=16)
    def of(cls, person: Person) -> "NameMatcher":
        forms: set[tuple[str, ...]] = set()
        held: set[str] = set()
        names = (person.name, *peerage_names(person.name), *person.aliases[:_MOST_ALIASES])
        for name in names:
            natural = _uninverted(without_qualifier(split_years(name)[0]))
            held.update(ranks().intersection(name_key(natural).split()[:-1]))
            # "Catherine the Great" and "Mary, Queen of Scots" go by what comes first.
            first = re.split(r", | the (?=\w)", natural.removeprefix("The "))[0]
            forms.add(bare_words(natural if name_key(first) in ranks() else first))
        forms.discard(())
        surnames = frozenset(form[-1] for form in forms)
        given = frozenset(word for form in forms for word in form[:-1])
        numerals = frozenset(filter(None, map(_numeral, names)))
        initial = min((form[0] for form in forms if len(form[0]) == 1), default="")
        return cls(frozenset(forms), surnames, given, frozenset(held), initial, numerals)

    def matches(self, name: Sequence[str]) -> bool:
        """`name` is as `bare_words` gives it. Matthew Arnold is not Thomas Arnold."""
        if not name:
            return False
        *given, last = name
        if not given and any(
            last == "".join(word[0] for word in one) for one in self.forms if one[2:]
        ):
            return True  # JFK
        if last not in self.surnames:
            return len(last) > 2 and self.given.issuperset(name)
        # A middle initial proves nothing: John F. Kennedy, Robert F. Kennedy.
        given[1:] = (word for word in given[1:] if word[1:])
        return not given or not self.has_given_with(last) or any(map(self.has_given, given))

    def is_other_ruler(self, name: str) -> bool:
        """Charles II is not Charles I, and William III is not William Harvey."""
        numeral = _numeral(name)
        if not numeral or numeral in self.numerals:
            return False
        return bool(self.numerals) or self.surnames.isdisjoint(bare_words(name))

    def matches_in_full(self, name: Sequence[str]) -> bool:
        """A surname alone may be a relative's."""
        return self.matches(name) and len(name) >= min(2, *map(len, self.forms))

    def is_respelt(self, name: Sequence[str]) -> bool:
        """Whether this is one of their names but for a letter or a space."""
        from rapidfuzz.distance import OSA, Indel

        for *given, surname in self.forms:
            if "".join(name[-2:]) == surname:
                return True
            letters = OSA.distance(name[-1], surname)
            if name[-1][0] != surname[0] or letters > 1 + len(surname) // 9:
                continue
            # A short surname is a letter away from many others, so the given name must agree.
            if len(name) == 1 and len(surname) > (7 if given else 5):
                return True
            likeness = Indel.normalized_similarity(name[0], given[0]) if given and name[1:] else 0
            if likeness > 0.8 or (
                letters and likeness and (likeness > 0.7 or self.has_given(name[0]))
            ):
                return not self.matches(name)
        return False

    def has_given_with(self, surname: str) -> bool:
        return any(form[1:] and form[-1] == surname for form in self.forms)

    def has_given(self, word: str) -> bool:
        if word in self.surnames or word in self.given or word[0] == self.initial:
            return True
        # An initial, or "Pat" for "Patricia", and the other way about.
        return any(
            own.startswith(word[:4])
            or (own[1:] and word.startswith(own[:4]))
            or own in _same_names().get(word, ())
            for own in self.given
        )


@lru_cache(maxsize=2**16)
def bare_words(name: str) -> tuple[str, ...]:
    """A name's words without its ranks, particles and suffixes. A King keeps his surname."""
    keys = name_key(name if name.isupper() else _HONOURS.sub("", name)).split()
    found = [word for word in keys if word not in words("suffixes")]
    # Joan of Arc goes by what comes first, and the Duke of Wellington by what follows.
    if "of" in found[1:] and found[found.index("of", 1) - 1] not in ranks():
        found = found[: found.index("of", 1)]
    if len(found) > 1 and _REGNAL.fullmatch(found[-1]):
        found.pop()
    titles = (word for word in found[:-1] if word not in ranks() and word not in _fillers())
    return (*titles, *found[-1:])


def _numeral(name: str) -> str:
    found = _NUMERAL.search(name)
    return found[1].lower() if found else ""


def _uninverted(name: str) -> str:
    family, *parts = (part.strip() for part in name.split(","))
    parts = [re.sub(r"\s*\(.*?\)|(?<=\w{3})\.$", "", part) for part in parts if part]
    if not parts or not _is_given_names(parts[0]) or not _is_family_name(family):
        return name
    given, *more = parts
    title = next((part for part in more if _rank_in(part)), "")
    suffixes = [part for part in more if name_key(part) in ("jr", "sr")]
    if _rank_in(title) not in words("lords") | words("ladies"):
        leading = [title] if name_key(title) in ranks() else []
        return " ".join([*leading, given, family, *suffixes])
    # A catalogue files a peer under the title: "Wellington, Arthur Wellesley, Duke of".
    whole = " " in title and title.split()[-1][0].isupper() and not _rank_in(title.split()[-1])
    return f"{given} {family}, {title}" if whole else f"{given}, {title} {family}"


def _is_given_names(text: str) -> bool:
    """Not so in "Mary, Queen of Scots", "Alfred, Lord Tennyson" or "Sammy Davis, Jr."."""
    keys = name_key(text).split()
    if not keys or not text[0].isupper() or any(map(str.isdigit, text)) or "&" in text:
        return False
    is_suffix = keys[0] in words("suffixes") or (len(text) > 1 and _REGNAL.fullmatch(text.lower()))
    # Earl is a given name too.
    styled = (
        _rank_in(text.removesuffix(" Earl")) and keys[0] not in ("sir", "dame") and len(keys) > 1
    )
    return not (is_suffix or styled or keys[0] == "the")


def _is_family_name(text: str) -> bool:
    return 0 < len([word for word in text.split() if word.lower() not in _fillers()]) <= 2


def _rank_in(text: str) -> str | None:
    return next((word for word in name_key(text).split() if word in ranks()), None)


@cache
def _same_names() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for group in map(str.split, _word_lists()["same_names"].split(",")):
        for name in group:
            found.setdefault(name, set()).update(group)
    return found


@cache
def _fillers() -> frozenset[str]:
    return words("particles") | {"the"}


@cache
def _peerage() -> re.Pattern[str]:
    rank = "|".join(words("lords") | words("ladies") | {"duc", "comte"})
    return re.compile(rf"(?i)(?:([^,]+), )?(?:the )?{_ORDINAL}({rank}) (of |de |von )?([^,]+)")


@cache
def _word_lists() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
