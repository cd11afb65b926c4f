"""Which words of a text name its subject, and which name somebody else."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import dropwhile, islice
from typing import Literal

from lexicon.mentions import Subject
from lexicon.wordlists import word_list

_UPPER = "".join(c for c in map(chr, [*range(0x530), *range(0x1E00, 0x1F00)]) if c.isupper())
_WORD = rf"(?:(?:Mrs?|Ms|Dr|St|Jr|Sr|[{_UPPER}])\.|(?:[OD]['’]|al-)?[{_UPPER}]\w*(?:-\w+)*)"
_PARTICLE = "|".join(sorted(word_list("name_particles")))

#: Capitalised words in a row, such as "President John F. Kennedy" or "Vincent van Gogh".
NAME = rf"{_WORD}(?:(?:\s|(?<=\.))(?:(?:{_PARTICLE})\s){{0,2}}(?!I['’]){_WORD}){{0,7}}"
_RANK = "|".join(sorted(map(str.title, word_list("ranks"))))
#: The same, with a place after a rank: "the Duke of York" is not "the Duke".
TITLED_NAME = rf"(?:(?:The )?(?:{_RANK}) of )?{NAME}"
_PEER = "|".join(sorted(map(str.title, word_list("peerages"))))
_PEERAGE = re.compile(rf"\b(?:{_PEER})(?: of)? ({NAME})")
_STYLE = re.compile(rf", \d+\w\w {_PEERAGE.pattern}")

_OPENING = re.compile(rf"\s*({NAME}(?: [\"“]{NAME}[\"”] {NAME})?)(,| \(| was\b| is\b)?")
_ACTOR = re.compile(rf"(?<!\w)({NAME})(?:['’]s | (?:was|is|had|has|\w+ed)\b)")
_PRONOUN = re.compile(r" (s?he|his|him|her)\b(?= (\w+)|)")
#: The next pronoun, where no other name comes before it.
_NEXT_PRONOUN = re.compile(r"(?:[^A-Z\n]{0,200}?[ (])??([Ss]?[Hh]e|[Hh]is|him|[Hh]er|h\w\wself)\b")
_TITLE = re.compile(r"([A-Z][a-z]+)\.? $")
_BIRTH_NAME = re.compile(rf"[(,;] ?(?:née|né|born(?= \S+ [{_UPPER}])) ({NAME})")
_HONOURS = re.compile(r"(?<=[a-z])(?: (?![IVX]+\b)[A-Z]{2,})+$")
_PLAIN = str.maketrans({"’": "'", "æ": "ae", "œ": "oe"})
_NUMERAL = re.compile(r"[ivx]+")
#: Who a text is about shows within this many characters.
_SAMPLE = 20_000
#: And their gender and titles within this many uses of their name.
_USES = 100

_SIGNS = {"female": 1, "male": -1}

Referent = Literal["subject", "relative", "other"]


@lru_cache(maxsize=50_000)
def name_parts(name: str) -> tuple[str, ...]:
    """The words of a name in lower case, without accents or particles."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    words = re.findall(r"\w+(?:['-]\w+)*", bare.casefold().translate(_PLAIN))
    return tuple(word for word in words if word not in word_list("name_particles"))


def is_title(word: str) -> bool:
    return any(word in word_list(kind) for kind in ("titles", "male_titles", "female_titles"))


def name_words(subject: Subject, text: str = "") -> frozenset[str]:
    """The words that name the subject, as `name_parts` writes them.

    They include a fuller name with which the text opens, and the name by which the text
    mostly goes if that is another. "Henry II of England" gives "henry" and "ii".
    """
    return frozenset().union(*_names(subject, text))


def _names(subject: Subject, text: str) -> tuple[set[str], set[str]]:
    """The words by which the subject goes, and middle names, which relatives often go by."""
    words = {word for name in (subject.name, *subject.aliases) for word in _own_words(name)}
    middle: set[str] = set()
    sample = text[:_SAMPLE]
    if opening := _OPENING.match(sample):
        full = [word for word in name_parts(_HONOURS.sub("", opening[1])) if not _is_common(word)]
        dated = opening[2] == " (" and len(sample) > 1000
        fuller = len(words.intersection(full)) > 1 and (dated or len(full) > len(words))
        if fuller or dated or (not words and opening[2] and len(full) > 1):
            # In a few lines, "John Smith Sr." is likelier the father than the full name.
            suffixes = [word for word in full if _is_suffix(word)]
            proper = [word for word in full if word not in suffixes]
            words.update(proper[:1] + proper[-1:] + (suffixes if dated else []))
            middle.update(proper)
        if (fuller or words.issuperset(full)) and (style := _STYLE.match(sample, opening.end(1))):
            words.update(name_parts(style[1])[:1])
        if born := _BIRTH_NAME.search(sample, opening.end(1), opening.end(1) + 60):
            middle.update(birth_name := name_parts(born[1]))
            words.update(birth_name[:1] + birth_name[-1:])
    # The whole text counts here, since a book may begin long before its subject's birth.
    uses = sum(text.count(word.title()) for word in words if len(word) > 2)
    if not words or uses < len(sample) // 2500:
        # A text that opens with "She" may never name her, and one other name proves nothing.
        doubtful = words or _PRONOUN.match(" " + sample.lstrip()[:4].lower())
        words.update(_most_named(sample, at_least=3 * uses + 3 if doubtful else 1))
    return words, middle - words


def _own_words(name: str) -> list[str]:
    name = re.sub(r"\(.*", "", name)
    personal, *styles = name.split(",")
    words = list(name_parts(re.split(r"(?<=\w) (?:of|the) ", personal)[0]))
    # What is a particle inside a name is a given name in front, as with Al Capone.
    words[:0] = word_list("name_particles").intersection(personal.lower().split()[:1])
    for style in map(name_parts, styles):
        # A catalogue puts the given names after the comma: "Austen, Jane, 1775-1817".
        is_given = not any(is_title(w) or w in ("of", "the") or w[0].isdigit() for w in style)
        words += [word for word in style if is_given or word in word_list("name_suffixes")]
    # A peer goes by the title's name ("Wellington"), but a prince does not.
    if (peerage := _PEERAGE.search(name)) and not name.startswith("Prince"):
        words += name_parts(peerage[1])[:1]
    # Only in front is a title a title: it can also be a surname, as with Martin Luther King.
    return list(dropwhile(is_title, words)) or words[-1:]


def _is_common(word: str) -> bool:
    return is_title(word) or word in word_list("openers")


def _most_named(text: str, at_least: int) -> list[str]:
    """The name that most often has a verb or a possessive after it."""
    names = [[w for w in name_parts(name) if not _is_common(w)] for name in _ACTOR.findall(text)]
    counts = Counter(name[-1] for name in names if name)
    for last, count in counts.most_common(1):
        if count >= at_least:
            return next(name for name in names if name[-1:] == [last])
    return []


def infer_gender(text: str, subject: Subject | None = None) -> str | None:
    """By the subject's titles and the pronouns that follow their name, or else by all pronouns."""
    return Identity(subject or Subject(""), text).gender


def _femaleness(word: str) -> int:
    """1 for a woman's pronoun or title, -1 for a man's, and 0 for any other word."""
    female = word in word_list("female_pronouns") or word in word_list("female_titles")
    male = word in word_list("male_pronouns") or word in word_list("male_titles")
    return female - male


def _gender(titles: Iterable[str], uses: list[tuple[str, str]], text: str) -> str | None:
    votes = 5 * sum(map(_femaleness, titles)) + sum(_femaleness(pronoun) for _, pronoun in uses)
    # "Mrs. Darwin" and "Mr. Austen" are relatives, but whoever bears a rank seldom is.
    votes += sum(_femaleness(title) for title, _ in uses if title in word_list("ranks"))
    balance = votes if abs(votes) >= 5 else 2 * votes + _pronoun_balance(text)
    return "female" if balance > 0 else "male" if balance < 0 else None


def _pronoun_balance(text: str) -> float:
    """Above 0 if women's pronouns prevail. The first, and those in "her father", count for more."""
    spaced = " " + text[:_SAMPLE].replace("\n", " ").lower()
    return sum(
        _femaleness(pronoun) * (1 + 1.5 * (place == 0) + 2 * (noun in word_list("relatives")))
        for place, (pronoun, noun) in enumerate(_PRONOUN.findall(spaced))
    )


def _uses(words: Iterable[str], text: str) -> Iterator[tuple[str, str]]:
    """For each use of a name by itself, the title before it and the pronoun after it, or ""."""
    for word in sorted(word for word in words if len(word) > 2 and not _is_suffix(word)):
        for use in islice(re.finditer(rf"{re.escape(word.title())}\b(?! [A-Z][a-z])", text), _USES):
            front = _TITLE.search(text[max(0, use.start() - 16) : use.start()])
            title = front[1].lower() if front else ""
            if is_title(title) or not title or title in words or title in word_list("openers"):
                pronoun = _NEXT_PRONOUN.match(text, use.end())
                yield title if is_title(title) else "", pronoun[1].lower() if pronoun else ""


class Identity:
    """The subject of one text, as that text names them."""

    def __init__(self, subject: Subject, text: str) -> None:
        self.words, middle = _names(subject, text)
        self._all = self.words | middle | {word[0] for word in self.words | middle}
        given = [word for name in (subject.name, *subject.aliases) for word in name_parts(name)]
        given_titles = {word for word in given if is_title(word)} - self.words
        uses = list(_uses(self.words, text))
        known = subject.gender in _SIGNS
        self.gender = subject.gender if known else _gender(given_titles, uses, text)
        # A title in the subject's name, or at the head of a long text, is the subject's own.
        head = text[:12] if len(text) > 1000 else ""
        self._own_titles = set(name_parts(f"{subject.name} {head}"))
        borne = {
            title
            for title in {title for title, _ in uses if title and self.takes(title)}
            if self._bears(title, text)
            and sum(1 if self.takes(after) else -1 for t, after in uses if t == title and after)
            >= 0
        }
        #: What names the subject by itself, as "the Queen" and "Her Majesty" do Victoria.
        self.titles = (given_titles | borne) - self.words - word_list("forms_of_address")
        if self.titles & word_list("sovereigns"):
            self.titles |= {"majesty"}

    def _bears(self, title: str, text: str) -> bool:
        """Whether the text gives a title to the subject several times, and to nobody more often."""
        bearers = Counter(map(str.lower, re.findall(rf"{title.title()} ([A-Z][a-z]+)", text)))
        own = sum(bearers.pop(word, 0) for word in self.words)
        return own >= max(4, *bearers.values(), 0)

    def takes(self, word: str) -> bool:
        """Whether a pronoun or a title can be the subject's."""
        return _femaleness(word) * _SIGNS.get(self.gender or "", 0) >= 0

    def referent(self, name: str) -> Referent:
        """Whom a run of capitalised words names. A relative is whoever shares a surname."""
        parts = name_parts(name.replace(" of ", " ")) or (name.lower(),)
        if self.titles.issuperset(parts):
            return "subject"
        if self.words.isdisjoint(parts):
            return "other"
        titles = [i for i, word in enumerate(parts) if is_title(word) and word not in self.words]
        if titles:
            if not self.takes(title := parts[titles[-1]]) and title not in self._own_titles:
                return "relative"
            parts = parts[titles[-1] + 1 :]
        proper = [word for word in parts if len(word) > 1 and not _is_suffix(word)]
        if not proper:
            return "subject" if len(parts) > 1 and self.words.issuperset(parts) else "other"
        if proper[-1] not in self.words:
            return "other"
        # An initial that the known names do not account for proves nothing, unless they have one.
        strict = any(len(word) == 1 and not _is_suffix(word) for word in self.words)
        telling = [word for word in parts if strict or len(word) > 1]
        same = self._all.issuperset(telling) and self.words.issuperset([proper[0], parts[-1]])
        return "subject" if same else "relative"


def _is_suffix(word: str) -> bool:
    return word in word_list("name_suffixes") or (word != "xi" and bool(_NUMERAL.fullmatch(word)))
