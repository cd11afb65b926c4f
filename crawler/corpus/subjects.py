"""Whom each part of a text is about, by its headings and by whom it names.

A book may hold several lives, a life has passages on other people, and a file may be imported
under the wrong name. Each naming of a person is a vote for them, and a change of subject costs
a few votes. The best reading of the whole text is found as in Viterbi's algorithm.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile, groupby, pairwise
from typing import NamedTuple

from crawler.corpus.names import NAME, NameMatcher, bare_words, ranks, split_years, words
from crawler.people import Person, name_key, without_qualifier

#: A text of fewer words may be one paragraph of a life, which need not name its subject.
EXCERPT_WORDS = 400

# The keys of the person in question, and of nobody in particular. Others' keys are their surnames.
_OWN, _NOBODY = "*", "?"
_SWITCH, _SWITCH_AT_HEADING = 5, 2
_FEWEST_MENTIONS = 5
#: Someone who is named once in so many words is still part of the story.
_PRESENT_WORDS = 400
_SHORTEST_DIGRESSION = 600
_OPENING_CHARACTERS = 300
_LONGEST_SILENCE = 5000

_CODE = re.compile(r"\d(?!\d*(?:st|nd|rd|th|d) )|[<>=@+{}|#%;/\\]")
_HEIRS = {"king": "prince", "queen": "princess"}
_LOWER_WORD = re.compile(r"\b[a-z]{2,}")
_BEFORE_A_THING = ("the ", "The ", " in ", "In ", " at ", "At ", " a ", " an ")
_AFTER_A_PERSON = re.compile(r" (?:\w+ed|was|is|had|has|said|wrote|took|became|went|made|would)\b")
_INTRODUCTION = re.compile(
    r"(?:,[^.()]{0,60})? ?\([^()]*\d{3,4}|,? (?:who )?(?:was )?born\b|,? (?:was|is) an? "
)
_SUBJECT_OF_OPENING = re.compile(r"(.{0,300}?) (?:was|is) ")


class _Stretch(NamedTuple):
    key: str
    first: int
    stop: int


@dataclass(frozen=True, slots=True)
class _Path:
    votes: int
    key: str
    first: int
    before: "_Path | None"


def other_subjects(
    paragraphs: Sequence[str], headings: Sequence[str], person: Person
) -> dict[int, str]:
    """For each paragraph that is not about the person, whom it seems to be about.

    `headings` has the section of each paragraph.
    """
    # A code such as P017 stands in for a name that the text will give.
    if not paragraphs or _CODE.search(split_years(without_qualifier(person.name))[0]):
        return {}
    matcher = NameMatcher.of(person)
    if _is_named_throughout(paragraphs, headings, matcher):
        return {}
    cast = _Cast(paragraphs, headings, _with_opening_names(person, paragraphs[0], matcher))
    return {
        at: cast.name_of(stretch.key)
        for stretch in cast.stretches()
        if stretch.key != _OWN
        for at in range(stretch.first, stretch.stop)
    }


def _is_named_throughout(
    paragraphs: Sequence[str], headings: Sequence[str], matcher: NameMatcher
) -> bool:
    """The quick test that most single biographies pass."""
    first = NAME.match(paragraphs[0])
    name = bare_words(first[0]) if first else ()
    if not first or not matcher.matches(name):
        return False
    if not matcher.surnames.isdisjoint(name_key(" ".join(set(headings))).split()):
        return False
    surname = next((word for word in first[0].split() if name_key(word) == name[-1]), first[0])
    return max(map(len, " ".join(paragraphs).split(surname))) < _LONGEST_SILENCE


def _with_opening_names(person: Person, opening: str, matcher: NameMatcher) -> NameMatcher:
    """ "Samuel Clemens, known as Mark Twain, was…" gives both names to one person."""
    subject = _SUBJECT_OF_OPENING.match(opening)
    if not subject or not words("kin").isdisjoint(name_key(subject[1]).split()):
        return matcher
    names = NAME.findall(re.sub(r"\((?!(?:born|née) [A-Z][a-z]+\b(?! \d))[^()]*\)", "", subject[1]))
    is_lead = re.search(r"\(|known as|name|born|née", subject[1])
    if is_lead and any(matcher.matches(bare_words(name)) for name in names):
        return NameMatcher.of(replace(person, aliases=(*names[:4], *person.aliases)))
    return matcher


class _Cast:
    """The people whom each paragraph names."""

    def __init__(self, paragraphs: Sequence[str], headings: Sequence[str], own: NameMatcher):
        self._paragraphs, self._headings, self._own = paragraphs, headings, own
        self._words = [len(paragraph.split()) for paragraph in paragraphs]
        found = [list(NAME.finditer(paragraph)) for paragraph in paragraphs]
        spellings = Counter(name[0] for names in found for name in names)
        self._lower = Counter(_LOWER_WORD.findall(" ".join(paragraphs)))
        self._capitalised: Counter[str] = Counter()
        for spelling, count in spellings.items():
            for word in name_key(spelling).split():
                self._capitalised[word] += count
        self._keys = {spelling: self._key(spelling) for spelling in spellings}
        self._spellings: defaultdict[str, list[str]] = defaultdict(list)
        for spelling, _ in spellings.most_common():
            self._spellings[self._keys[spelling]].append(spelling)
        people = self._people([name for names in found for name in names])
        self._votes = [
            Counter(key for name in names if (key := self._keys[name[0]]) in people)
            for names in found
        ]
        self._total = self._votes_in(range(len(paragraphs)))

    def stretches(self) -> list[_Stretch]:
        everything = range(len(self._paragraphs))
        lives = self._headed_lives()
        if _OWN in lives.values():
            return list(self._in_collection(lives))
        most = max((n for key, n in self._total.items() if key != _OWN), default=0)
        introduced = self._introduced(0)
        if introduced not in (None, _OWN) and self._is_relatives_life(introduced):
            return [_Stretch(introduced, 0, everything.stop)]
        stretches = self._best_reading(everything, None) if most >= _FEWEST_MENTIONS else []
        if any(stretch.key == _OWN for stretch in stretches):
            is_main = introduced == _OWN or self._total[_OWN] >= 0.75 * most
            return self._with_digressions(stretches, is_main)
        if introduced and introduced != _OWN and self._total[_OWN] <= self._total[introduced] / 3:
            return [_Stretch(introduced, 0, everything.stop)]
        length = sum(self._words)
        is_dominant = most >= max(_FEWEST_MENTIONS, 4 * self._total[_OWN], length / 1000)
        if is_dominant and length >= EXCERPT_WORDS and not self._is_named_first():
            return stretches
        return []

    def name_of(self, key: str) -> str:
        if key == _NOBODY:
            return "nobody in particular"
        if key not in self._spellings:
            return key.title()
        spellings = [self._trimmed(spelling) for spelling in self._spellings[key]]
        return " ".join(next((one for one in spellings if len(one) > 1), spellings[0]))

    def _trimmed(self, spelling: str) -> list[str]:
        """Without a possessive, or the "But" or "Perhaps" that opens a sentence."""
        name = re.sub(r"['’]s?$", "", spelling).split()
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
            return _OWN
        if not name or name[-1] in ranks() or self._is_common(name[-1]) or len(name[-1]) < 3:
            return _NOBODY
        return " ".join(name) if name[-1] in self._own.surnames else name[-1]

    def _people(self, names: list[re.Match[str]]) -> set[str]:
        """People do things and own things, where places and bodies follow "in" or "the"."""
        counts, personal, impersonal = Counter[str](), Counter[str](), Counter[str]()
        for name in names:
            key, text = self._keys[name[0]], name.string
            counts[key] += 1
            if name[0].partition(" ")[0].rstrip(".").lower() in ranks():
                personal[key] += 1
            elif name[0].endswith(("'s", "’s")):
                personal[key] += 0 if text.endswith(("the ", "The "), 0, name.start()) else 1
            elif text.endswith(_BEFORE_A_THING, 0, name.start()) or name[0].startswith(
                _BEFORE_A_THING
            ):
                impersonal[key] += 1
            elif _AFTER_A_PERSON.match(text, name.end()):
                personal[key] += 1
        people = {
            key for key, n in counts.items() if impersonal[key] < n / 10 and personal[key] >= n / 8
        }
        return (people | {_OWN}) - {_NOBODY}

    def _votes_in(self, paragraphs: Sequence[int]) -> Counter[str]:
        votes: Counter[str] = Counter()
        for at in paragraphs:
            votes.update(self._votes[at])
        return votes

    def _introduced(self, at: int) -> str | None:
        """Whose life a paragraph opens, as "John Keats (1795–1821) was a poet" does."""
        name = NAME.match(self._paragraphs[at])
        if not name or self._keys[name[0]] == _NOBODY:
            return None
        key, introduction = self._keys[name[0]], _INTRODUCTION.match(name.string, name.end())
        is_dated = introduction and not introduction[0].endswith(("a ", "an "))
        is_full = len(self._trimmed(name[0])) > 1 and (is_dated or self._total[key] > 1)
        return key if introduction and (key == _OWN or is_full) else None

    def _is_named_first(self) -> bool:
        opening = self._paragraphs[0][:_OPENING_CHARACTERS].partition(". ")[0]
        return any(self._keys.get(name) == _OWN for name in NAME.findall(opening))

    def _is_relatives_life(self, key: str) -> bool:
        """A surname's votes are not the person's in a text that calls them someone's wife."""
        if key.split()[-1] not in self._own.surnames:
            return False
        kin = "|".join(words("kin") | {"married"})
        called = re.findall(rf"\b(?:{kin}),? ({NAME.pattern})", " ".join(self._paragraphs))
        given = [name for name in called if not self._own.given.isdisjoint(bare_words(name))]
        return any(self._keys.get(name) == _OWN for name in given) and not self._is_named_first()

    def _headed_lives(self) -> dict[int, str]:
        """In a collection of lives, whose chapter each paragraph stands in, by its heading."""
        chapters: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for at, section in enumerate(self._headings):
            titles = tuple(section.split(" > ")) if section else ()
            for depth in range(len(titles)):
                chapters[titles[: depth + 1]].append(at)
        length = sum(self._words)
        # A heading over nearly everything is the book's title.
        chapters = defaultdict(
            list,
            {path: own for path, own in chapters.items() if self._length(own) < 0.97 * length},
        )
        named = {path: self._named_in(path[-1], own) for path, own in chapters.items()}
        exact = any(key == _OWN and not middle for key, middle in named.values())
        lives: dict[int, str] = {}
        for path in sorted(chapters, key=len, reverse=True):
            key, middle = named[path]
            if key != _NOBODY:
                # John Quincy Adams is John Adams only in a book that has no other.
                lives.update(dict.fromkeys(chapters[path], middle if middle and exact else key))
        own = [at for at, key in lives.items() if key == _OWN]
        is_collection = len(own) < len(lives) and (
            self._length(list(lives)) > length * 2 / 3
            or self._votes_in(own)[_OWN] > self._total[_OWN] / 2
        )
        return lives if is_collection else {}

    def _named_in(self, heading: str, chapter: list[int]) -> tuple[str, str]:
        """Whom a heading names, and the whole name if it adds a middle name to the person's."""
        votes, others = self._votes_in(chapter), []
        for part in re.split(r"(?i)[,:;(]|['’]s\b| and | with |(?<=\w{4})\. |--|[—–]", heading):
            name = [word for word in bare_words(part) if word.isalpha()]
            name = [word for word in name if not self._is_common(word) and word not in ranks()]
            name = [word for word in name if not re.fullmatch("chapter|part|[ivx]+", word)]
            surnames = [at for at, word in enumerate(name) if word in self._own.surnames]
            name = name[: surnames[-1] + 1] if surnames else name
            if self._own.matches(name):
                known = self._own.surnames | self._own.given
                is_longer = name[0] in self._own.given and not known.issuperset(name)
                return _OWN, " ".join(name) if is_longer else ""
            if surnames and self._capitalised[name[-2]]:
                others.append(" ".join(name[-3:]))
            elif surnames:
                return _OWN, ""
            others += [word for word in name if votes[word] > max(votes[_OWN], 1)]
        return max(others, key=lambda key: (" " in key, votes[key]), default=_NOBODY), ""

    def _in_collection(self, lives: dict[int, str]) -> Iterator[_Stretch]:
        previous = _NOBODY
        for key, group in groupby(range(len(self._paragraphs)), lives.get):
            chapter = list(group)
            if key:
                previous = key
                yield _Stretch(key, chapter[0], chapter[-1] + 1)
                continue
            yield from self._best_reading(range(chapter[0], chapter[-1] + 1), previous)

    def _best_reading(self, paragraphs: range, first_key: str | None) -> list[_Stretch]:
        best = _Path(0, first_key or _NOBODY, paragraphs.start, None)
        paths = {best.key: best}
        # The best place so far at which to turn to someone new.
        turn = _Path(-_FEWEST_MENTIONS if first_key == _NOBODY else 0, "", paragraphs.start, None)
        if first_key not in (None, _NOBODY):
            turn = replace(turn, votes=-_SWITCH_AT_HEADING)
        for at in paragraphs:
            is_headed = at and self._headings[at] != self._headings[at - 1]
            is_opening = is_headed or self._introduced(at)
            votes = best.votes - (_SWITCH_AT_HEADING if is_opening else _SWITCH)
            if votes >= turn.votes and at > paragraphs.start:
                turn = _Path(votes, "", at, best)
            for key, count in self._votes[at].items():
                path = paths[key] if key in paths and paths[key].votes >= turn.votes else turn
                paths[key] = _Path(path.votes + count, key, path.first, path.before)
            best = max([best, *map(paths.__getitem__, self._votes[at])], key=lambda one: one.votes)
        stretches, stop = [], paragraphs.stop
        last: _Path | None = best
        while last:
            stretches.append(_Stretch(last.key, last.first, stop))
            stop, last = last.first, last.before
        return stretches[::-1]

    def _with_digressions(self, stretches: list[_Stretch], is_main: bool) -> list[_Stretch]:
        """Give the person back the passages of their own life in which they only take less part."""
        own = [at for at, stretch in enumerate(stretches) if stretch.key == _OWN]
        lengths = [self._length(range(one.first, one.stop)) for one in stretches]
        # Where another life opens, this one has ended.
        lives = {at for at, one in enumerate(stretches) if self._introduced(one.first) == one.key}
        present = {
            at
            for at, stretch in enumerate(stretches)
            if sum(self._presence[stretch.first : stretch.stop]) * _PRESENT_WORDS >= lengths[at]
        }
        held = {*own, *(present - lives)}
        if is_main and sum(lengths[at] for at in held) > 0.6 * sum(lengths):
            digressions = set(range(len(stretches))) - lives
        else:
            digressions = {first + 1 for first, last in pairwise(own) if last - first == 2} - lives
        return [
            part
            for at, stretch in enumerate(stretches)
            for part in (self._absences(stretch) if at in digressions else [stretch])
        ]

    def _absences(self, stretch: _Stretch) -> Iterator[_Stretch]:
        """The long runs of a passage that dwell on someone else, and never name the person."""
        paragraphs = range(stretch.first, stretch.stop)
        for is_named, group in groupby(paragraphs, lambda at: bool(self._presence[at])):
            run = list(dropwhile(lambda at: not self._votes[at][stretch.key], group))
            is_long = self._length(run) >= _SHORTEST_DIGRESSION
            if not is_named and is_long and self._votes_in(run)[stretch.key] >= _FEWEST_MENTIONS:
                yield _Stretch(stretch.key, run[0], run[-1] + 1)

    @cached_property
    def _presence(self) -> list[int]:
        """How often each paragraph names the person, or says "the Queen" of a queen."""
        styles = set(self._own.ranks - words("titles"))
        styles |= {_HEIRS[rank] for rank in styles & _HEIRS.keys()}
        return [
            votes[_OWN]
            + sum(len(re.findall(rf"he (?:\w+ )?{rank.title()}\b", text)) for rank in styles)
            for votes, text in zip(self._votes, self._paragraphs, strict=True)
        ]

    def _length(self, paragraphs: Sequence[int]) -> int:
        return sum(self._words[at] for at in paragraphs)
