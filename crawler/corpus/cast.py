"""The people whom a text names, and which of its names are one given person's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from crawler.corpus.names import NAME, NameMatcher, bare_words, ranks, words
from crawler.corpus.openings import opening_name, with_other_names
from crawler.people import Person, name_key

#: The keys of the person in question, and of nobody in particular. Others' are their surnames.
OWN, NOBODY = "*", "?"

_LOWER_WORD = re.compile(r"\b[a-z]{2,}")
_POSSESSIVE = re.compile(r"['’]s?$")
_BEFORE_A_THING = ("the ", "The ", " in ", "In ", " at ", "At ", " a ", " an ")
_AFTER_A_PERSON = re.compile(r" (?:\w+ed|was|is|had|has|said|wrote|took|became|went|made|would)\b")
_HEADING_PARTS = re.compile(r"(?i)[,:;(]|['’]s\b| and | of | with |(?<=\w{4})\. |--|[—–]")
_HEIRS = {"king": "prince", "queen": "princess"}


class Cast:
    """The people whom each paragraph names, by their keys."""

    def __init__(self, paragraphs: Sequence[str], person: Person) -> None:
        self._paragraphs = paragraphs
        found = [list(NAME.finditer(paragraph)) for paragraph in paragraphs]
        spellings = Counter(name[0] for names in found for name in names)
        self._lower = Counter(_LOWER_WORD.findall(" ".join(paragraphs)))
        self._capitalised: Counter[str] = Counter()
        for spelling, count in spellings.items():
            for word in name_key(spelling).split():
                self._capitalised[word] += count
        self._own = NameMatcher.of(person)
        person = replace(person, aliases=(*self._respellings(spellings), *person.aliases))
        for at, paragraph in enumerate(paragraphs):
            if at and opening_name(paragraph):
                person = with_other_names(person, paragraph)
        self._own = NameMatcher.of(person)
        self._keys = {spelling: self._key(spelling) for spelling in spellings}
        self._spellings: defaultdict[str, list[str]] = defaultdict(list)
        for spelling, _ in spellings.most_common():
            self._spellings[self._keys[spelling]].append(spelling)
        people = self._people(name for names in found for name in names)
        #: How often each paragraph names each person.
        self.namings = [
            Counter(key for name in names if (key := self._keys[name[0]]) in people)
            for names in found
        ]
        self.total = self.namings_in(range(len(paragraphs)))

    def namings_in(self, paragraphs: Iterable[int]) -> Counter[str]:
        namings: Counter[str] = Counter()
        for at in paragraphs:
            namings.update(self.namings[at])
        return namings

    @cached_property
    def presence(self) -> list[int]:
        """How often each paragraph names the person, or says "the Queen" of a queen."""
        styled = (name_key(name).partition(" ")[0] for name in self._spellings[OWN][:5])
        styles = set(self._own.ranks - words("titles") | words("rulers").intersection(styled))
        styles |= {_HEIRS[rank] for rank in styles & _HEIRS.keys()}
        forms = [rf"he (?:\w+ )?{rank.title()}\b(?! of| [A-Z])" for rank in styles]
        return [
            namings[OWN] + sum(len(re.findall(form, text)) for form in forms)
            for namings, text in zip(self.namings, self._paragraphs, strict=True)
        ]

    @cached_property
    def openings(self) -> dict[int, str]:
        """The paragraphs that open a life, and whose it is."""
        found = {}
        for at, paragraph in enumerate(self._paragraphs):
            name = opening_name(paragraph, is_first=not at)
            key = self._keys.get(name or "", NOBODY)
            is_full = len(self._trimmed(name or "")) > 1 or (key == OWN and not self._own.given)
            if key != NOBODY and (is_full or (key == OWN and not at)):
                found[at] = key
        return found

    def name_of(self, key: str) -> str:
        if key == NOBODY:
            return "nobody in particular"
        if key not in self._spellings:
            return key.title()
        spellings = [self._trimmed(spelling) for spelling in self._spellings[key]]
        return " ".join(next((one for one in spellings if len(one) > 1), spellings[0]))

    def named_in(self, heading: str, chapter: Iterable[int]) -> tuple[str, str]:
        """Whom a heading names, and the name if it only may be the person's: a longer one, or a
        given name alone.
        """
        own, namings, others = self._own, self.namings_in(chapter), []
        for part in _HEADING_PARTS.split(heading):
            name = [word for word in bare_words(part) if self._is_name(word)]
            rivals = [word for word in name if namings[word] > max(namings[OWN], 1)]
            # "Newton at Cambridge" is about Newton, but "William Harvey" is not about William.
            surnames = [at for at, word in enumerate(name) if word in own.surnames and not rivals]
            name = name[: surnames[-1] + 1] if surnames else name
            if own.matches(name) and own.is_other_ruler(part):
                return name_key(part), ""
            if own.matches(name):
                added = (one for one in name[1:] if not own.has_given(one))
                is_longer = name[0] in own.given and any(one[0] not in own.given for one in added)
                return OWN, " ".join(name) if is_longer or not surnames else ""
            if surnames and self._capitalised[name[-2]]:
                others.append(" ".join(name[-3:]))
            elif surnames:
                return OWN, ""
            others += rivals
        return max(others, key=lambda key: (" " in key, namings[key]), default=NOBODY), ""

    def _is_name(self, word: str) -> bool:
        is_number = re.fullmatch("chapter|part|[ivx]+", word) or not word.isalpha()
        return not (is_number or word in ranks() or self._is_common(word))

    def _respellings(self, spellings: Iterable[str]) -> Iterator[str]:
        """Old books spell otherwise: John Huss, Lionardo da Vinci, Des Cartes.

        Someone who is given by one name alone may have two in them: Napoleon Buonaparte.
        """
        own = self._own
        is_single = not (own.given or own.ranks or own.numerals)
        surname_uses = max((self._capitalised[word] for word in own.surnames), default=0)
        for spelling in spellings:
            name = bare_words(_POSSESSIVE.sub("", spelling))
            is_frequent = any(self._capitalised[word] >= surname_uses for word in name)
            if not is_frequent or self._is_common(name[0]):
                continue
            if own.is_respelt(name) or (is_single and len(name) == 2 and name[:1] in own.forms):
                yield " ".join(name)

    def _trimmed(self, spelling: str) -> list[str]:
        """Without a possessive, or the "But" or "Perhaps" that opens a sentence."""
        name = _POSSESSIVE.sub("", spelling).split()
        while name and self._is_common(name_key(name[0])):
            name.pop(0)
        return name

    def _is_common(self, word: str) -> bool:
        if word in self._own.surnames or word in self._own.given or word in ranks():
            return False
        return word in words("common") or self._lower[word] * 3 > self._capitalised[word]

    def _key(self, spelling: str) -> str:
        name = bare_words(" ".join(self._trimmed(spelling)))
        if self._own.matches(name):
            return name_key(spelling) if self._own.is_other_ruler(spelling) else OWN
        if not name or name[-1] in ranks() or self._is_common(name[-1]) or len(name[-1]) < 3:
            return NOBODY
        return " ".join(name) if name[-1] in self._own.surnames else name[-1]

    def _people(self, names: Iterable[re.Match[str]]) -> set[str]:
        """People do things and own things, where places and bodies follow "in" or "the"."""
        counts, personal, impersonal = Counter[str](), Counter[str](), Counter[str]()
        for name in names:
            spelling, text = name[0], name.string
            key = self._keys[spelling]
            counts[key] += 1
            if spelling.partition(" ")[0].rstrip(".").lower() in ranks():
                personal[key] += 1
            elif spelling.endswith(("'s", "’s")):
                personal[key] += not text.endswith(("the ", "The "), 0, name.start())
            elif text.endswith(_BEFORE_A_THING, 0, name.start()) or spelling.startswith("The "):
                impersonal[key] += 1
            elif _AFTER_A_PERSON.match(text, name.end()):
                personal[key] += 1
        people = {
            key for key, n in counts.items() if impersonal[key] < n / 10 and personal[key] >= n / 8
        }
        return (people | {OWN}) - {NOBODY}
