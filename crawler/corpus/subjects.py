"""Whom each part of a text is about, by its headings and by whom it names.

A book may hold several lives, a life has passages on other people, and a file may be imported
under the wrong name. Each naming of a person is a vote for them, and a change of subject costs
a few votes. Viterbi's algorithm finds the best segmentation of the whole text.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby, pairwise
from typing import NamedTuple

from crawler.corpus.cast import NOBODY, OWN, Cast
from crawler.corpus.names import NAME, NameMatcher, bare_words, split_years
from crawler.corpus.openings import namesakes_paragraphs, opening_name, with_other_names
from crawler.corpus.passages import BOOK_WORDS
from crawler.people import Person, name_key, without_qualifier

#: A text of fewer words may be one paragraph of a life, which need not name its subject.
_EXCERPT_WORDS = 400

#: What a change of subject costs: inside a chapter, and at a heading or the opening of a life.
_SWITCH, _SWITCH_AT_BREAK = 5, 2
#: The opening of a life counts for this many namings, and fewer make nobody a subject.
_FEWEST_NAMINGS = 5
#: Someone who is named once in so many words is still part of the story.
_PRESENT_WORDS = 400
_SHORTEST_DIGRESSION, _SHORTEST_LIFE = 600, 100
#: The most characters that an article goes without naming its subject.
_LONGEST_SILENCE, _SHORT_SILENCE = 8000, 600
_OPENING_CHARACTERS = 200

_CAPITALISED = re.compile(r"\b[^\W\da-z]\w+")
_CODE = re.compile(r"\d(?!\d*(?:st|nd|rd|th|d) )|[<>=@+{}|#%;/\\]")


class _Stretch(NamedTuple):
    key: str
    paragraphs: range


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
    person = with_other_names(person, paragraphs[0])
    own = NameMatcher.of(person)
    opening = opening_name(paragraphs[0], is_first=True) or ""
    namesake = None
    if not own.surnames.isdisjoint(bare_words(opening)):
        if theirs := namesakes_paragraphs(opening, own, paragraphs):
            namesake = _Stretch(opening, theirs)
        elif own.given and not own.matches(bare_words(opening)):
            own = NameMatcher.of(person := replace(person, aliases=(opening, *person.aliases)))
    if not namesake and _is_plainly_theirs(paragraphs, headings, own):
        return {}
    cast = Cast(paragraphs, person)
    stretches = _Segmenter(cast, paragraphs, headings).stretches(namesake)
    names = {key: key if key == opening else cast.name_of(key) for key, _ in stretches}
    return {at: names[key] for key, theirs in stretches if key != OWN for at in theirs}


def _is_plainly_theirs(
    paragraphs: Sequence[str], headings: Sequence[str], own: NameMatcher
) -> bool:
    """The quick test that an article passes: it opens with the person, and keeps naming them."""
    known = own.surnames | own.given
    first = NAME.match(paragraphs[0])
    if not first or known.isdisjoint(bare_words(first[0])):
        return False
    if any(headings) and not own.surnames.isdisjoint(name_key(" ".join(set(headings))).split()):
        return False
    capitalised = dict.fromkeys(_CAPITALISED.findall(paragraphs[0][:_OPENING_CHARACTERS]))
    names = (word for word in reversed(capitalised) if name_key(word) in known)
    return any(_is_named_throughout(paragraphs, name) for name in names)


def _is_named_throughout(paragraphs: Sequence[str], name: str) -> bool:
    for is_named, group in groupby(paragraphs, lambda paragraph: name in paragraph):
        silent = [] if is_named else list(group)
        length = sum(map(len, silent))
        # A list of the children opens lives too, but the next life of a book is no short one.
        if length > _LONGEST_SILENCE or (
            length > _SHORT_SILENCE and any(map(opening_name, silent))
        ):
            return False
    return True


class _Segmenter:
    def __init__(self, cast: Cast, paragraphs: Sequence[str], headings: Sequence[str]) -> None:
        self._cast, self._headings = cast, headings
        self._words = [len(paragraph.split()) for paragraph in paragraphs]
        self._whole = range(len(paragraphs))
        self._votes = [Counter(namings) for namings in cast.namings]
        for at, key in cast.openings.items():
            self._votes[at][key] += _FEWEST_NAMINGS
        # "The Queen" could be any queen, except in a text that names this one.
        for at, count in enumerate(cast.presence if cast.total[OWN] > 1 else ()):
            if count > cast.namings[at][OWN] and any(cast.namings[n][OWN] for n in self._near(at)):
                self._votes[at][OWN] += count - cast.namings[at][OWN]
        self._breaks = {at for at in self._whole[1:] if headings[at] != headings[at - 1]}

    def stretches(self, namesake: _Stretch | None) -> list[_Stretch]:
        """The stretches that are about other people, and perhaps the person's own.

        `namesake` is the life of someone of the same surname, with which the text opens.
        """
        cast = self._cast
        lives = self._headed_lives()
        most = max((count for key, count in cast.total.items() if key != OWN), default=0)
        is_of_others = cast.total[OWN] < most and self._length(lives) > 0.9 * sum(self._words)
        is_of_others = is_of_others and OWN not in cast.openings.values()
        if OWN in lives.values() or (is_of_others and len(set(lives.values())) > 1):
            return list(self._in_collection(lives))
        if namesake:
            rest = self._whole[namesake.paragraphs.stop :]
            return [namesake, *(self._viterbi(rest, OWN) if rest else [])]
        stretches = self._viterbi(self._whole, None)
        opened = cast.openings.get(0)
        if any(stretch.key == OWN for stretch in stretches):
            return self._with_digressions(stretches, cast.total[OWN] >= 0.75 * most)
        if opened and cast.total[OWN] <= max(cast.total[opened], 1) / 3:
            return stretches
        length = sum(self._words)
        # In a short text a rival or a parent may be named more often than its subject.
        lead = 4 if length < BOOK_WORDS else 1
        is_dominant = most >= max(_FEWEST_NAMINGS, lead * cast.total[OWN], length / 1000)
        return stretches if is_dominant and length >= _EXCERPT_WORDS else []

    def _headed_lives(self) -> dict[int, str]:
        """In a collection of lives, whose chapter each paragraph stands in, by its heading."""
        sections: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for at, section in enumerate(self._headings):
            titles = tuple(section.split(" > ")) if section else ()
            for depth in range(len(titles)):
                sections[titles[: depth + 1]].append(at)
        length = sum(self._words)
        # A heading over nearly everything is the book's title.
        chapters = {path: at for path, at in sections.items() if self._length(at) < 0.97 * length}
        named = {path: self._cast.named_in(path[-1], own) for path, own in chapters.items()}
        exact = any(key == OWN and not middle for key, middle in named.values())
        lives: dict[int, str] = {}
        for path in sorted(named, key=len, reverse=True):
            key, middle = named[path]
            if key != NOBODY:
                # John Quincy Adams is John Adams only in a book that has no other.
                lives.update(dict.fromkeys(chapters[path], middle if middle and exact else key))
        own = [at for at, key in lives.items() if key == OWN]
        is_collection = len(own) < len(lives) and (
            self._length(lives) > length * 2 / 3
            or self._cast.namings_in(own)[OWN] > self._cast.total[OWN] / 2
        )
        return lives if is_collection else {}

    def _in_collection(self, lives: dict[int, str]) -> Iterator[_Stretch]:
        """Text under a heading that names nobody goes on from the life before, or starts one."""
        previous = NOBODY
        for key, group in groupby(self._whole, lives.get):
            chapter = _range(group)
            previous = key or previous
            if key == OWN:
                yield from self._unheaded_life(chapter)
            elif key:
                yield _Stretch(key, chapter)
            else:
                yield from self._viterbi(chapter, previous)

    def _unheaded_life(self, chapter: range) -> Iterator[_Stretch]:
        """Another life may open after the person's last naming, under a heading that was missed."""
        cast = self._cast
        last = max((at for at in chapter if cast.presence[at]), default=chapter[-1])
        for at in range(last + 1, chapter.stop):
            rest = range(at, chapter.stop)
            if at in cast.openings and self._length(rest) >= _SHORTEST_DIGRESSION:
                yield _Stretch(cast.openings[at], rest)
                return

    def _viterbi(self, paragraphs: range, first_key: str | None) -> list[_Stretch]:
        best = _Path(0, first_key or NOBODY, paragraphs.start, None)
        paths = {best.key: best}
        # The best place so far at which to turn to someone new.
        cost = {None: 0, NOBODY: _FEWEST_NAMINGS}.get(first_key, _SWITCH_AT_BREAK)
        turn = _Path(-cost, "", paragraphs.start, None)
        for at in paragraphs:
            is_break = at in self._breaks or at in self._cast.openings
            votes = best.votes - (_SWITCH_AT_BREAK if is_break else _SWITCH)
            if votes >= turn.votes and at > paragraphs.start:
                turn = _Path(votes, "", at, best)
            for key, count in self._votes[at].items():
                path = paths[key] if key in paths and paths[key].votes >= turn.votes else turn
                paths[key] = _Path(path.votes + count, key, path.first, path.before)
            best = max([best, *(paths[key] for key in self._votes[at])], key=lambda one: one.votes)
        stretches, stop = [], paragraphs.stop
        last: _Path | None = best
        while last:
            stretches.append(_Stretch(last.key, range(last.first, stop)))
            stop, last = last.first, last.before
        return stretches[::-1]

    def _with_digressions(self, stretches: list[_Stretch], is_main: bool) -> list[_Stretch]:
        """Give the person back the passages of their own life in which they only take less part."""
        cast, keys = self._cast, [stretch.key for stretch in stretches]
        lengths = [self._length(own) for _, own in stretches]
        present = {
            at
            for at, (_, own) in enumerate(stretches)
            if sum(cast.presence[n] for n in own) * _PRESENT_WORDS >= lengths[at]
        }
        # Where another life opens, this one has ended, unless it goes on afterwards.
        lives = {
            at
            for at, (key, own) in enumerate(stretches)
            if cast.openings.get(own[0]) == key
            and lengths[at] >= _SHORTEST_LIFE
            and (key == OWN or (named := cast.namings_in(own))[key] > 2 * named[OWN])
        }
        theirs = [at for at, key in enumerate(keys) if key == OWN]
        digressions = {
            at
            for first, last in pairwise(theirs)
            for at in range(first + 1, last)
            if last - first == 2 or at in present or lengths[at] < _SHORTEST_LIFE
        }
        held = {*theirs, *(present - lives)}
        is_article = cast.openings.get(0) == OWN
        if (is_main or is_article) and sum(lengths[at] for at in held) > 0.6 * sum(lengths):
            digressions |= set(range(len(stretches))) - lives
        else:
            digressions |= self._in_own_chapters(stretches) - lives
        if is_article:
            # An article that opens by introducing the person has no passages on anyone else.
            return [one for at, one in enumerate(stretches) if at not in digressions]
        return [
            part
            for at, stretch in enumerate(stretches)
            for part in (self._absences(stretch) if at in digressions else [stretch])
        ]

    def _in_own_chapters(self, stretches: list[_Stretch]) -> set[int]:
        """The stretches that no heading parts from one of the person's, in a book with chapters."""
        starts = [at for at, (_, own) in enumerate(stretches) if own[0] in self._breaks]
        chapters = [range(*ends) for ends in pairwise([0, *starts, len(stretches)]) if starts]
        return {at for one in chapters if any(stretches[n].key == OWN for n in one) for at in one}

    def _absences(self, stretch: _Stretch) -> Iterator[_Stretch]:
        """The long runs of a passage that dwell on someone else, and never name the person."""
        cast = self._cast
        for is_named, group in groupby(stretch.paragraphs, lambda at: bool(cast.presence[at])):
            run = list(dropwhile(lambda at: not cast.namings[at][stretch.key], group))
            is_long = self._length(run) >= _SHORTEST_DIGRESSION
            if not is_named and is_long and cast.namings_in(run)[stretch.key] >= _FEWEST_NAMINGS:
                yield _Stretch(stretch.key, _range(run))

    def _near(self, at: int) -> range:
        return self._whole[max(0, at - 10) : at + 11]

    def _length(self, paragraphs: Iterable[int]) -> int:
        return sum(self._words[at] for at in paragraphs)


def _range(run: Iterable[int]) -> range:
    numbers = list(run)
    return range(numbers[0], numbers[-1] + 1)
