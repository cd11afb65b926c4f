"""What a page's opening says that its subject is: a person, a character in a story, or a thing."""

import re
from typing import TYPE_CHECKING, Literal

from crawler.extraction.cues import cues
from crawler.extraction.verdicts.naming import Names, prose_of
from crawler.people import name_key

if TYPE_CHECKING:
    from crawler.extraction.document import Document

Kind = Literal["person", "character", "thing"]

_OPENING_CHARACTERS = 1200
_BRACKETS = re.compile(r" ?\([^()]*\)")
_SENTENCE_END = re.compile(r"(?<=[a-z)]{3}[.!?]) (?=[A-Z])|\n\n")
_LIFE = re.compile(r"\((?:born|b\.|baptized|flourished|died) |\([^()]*\d{3} ?[-–—][^()]*\d{3}")
# "X is a …", or as encyclopedias have it, "X, country in …" and "X, in Greek mythology, …".
_COPULA = re.compile(r"\b(?:is|was|are|were) (?=an? |the |one |(?:\w+ ){0,2}(?:author|[a-z]+or) )")
_APPOSITION = re.compile(r"(?![^,]* [a-z]+ed )[^,]{2,60}, ")
# What follows these tells of the subject's works or relations, and no longer of the subject.
_END_OF_NOUN = re.compile(
    r" (?:who|whose|which|that|known|famous|noted|by|for|behind|with|and his) "
)
_PREPOSITIONS = frozenset({"of", "in", "on", "about", "from", "to", "at", "during", "created"})
_TOKEN = re.compile(r"\w+|[,.;]")
_AFTER_A_NOUN = re.compile(r"[,.;]|and|or|between|\w+(?:ed|ing)|built|written|set|held|made")
_POSSESSIVE = re.compile(r"(?:[A-Z]\S* )*\w+['’]s\b")
_BORN = re.compile(r"[(;,] ?(?:born|b\.) ")
_IN_A_STORY = re.compile(
    r"\bin (?:\w+ ){0,3}(?:mythology|myths?|legends?|folklore|religion|hinduism)\b"
    r"|\blegendary (?:\w+ ){0,2}(?:king|queen|figure|hero|outlaw|founder)\b"
    r"|\bhero(?:ine)? of (?:\w+ ){0,4}(?:epic|novels?|poem|ballads|play|stories)\b"
)


def kind_of(document: "Document", names: Names | None) -> Kind | None:
    """By the first noun of known meaning in the sentence that introduces the subject."""
    sentences = _SENTENCE_END.split(prose_of(document, _OPENING_CHARACTERS))
    if names:
        sentences = [one for one in sentences if _opens_on(one, names)]
    kind = next(filter(None, map(_defined_in, sentences[:2])), None)
    # A life may open on the family or the house of the same name.
    is_born = names and any("was born" in sentence[:60] for sentence in sentences)
    return None if kind == "thing" and is_born else kind


def _opens_on(sentence: str, names: Names) -> bool:
    start = re.sub(r"^(?:In|According to) [^,]*, ", "", sentence[:120])
    words = name_key(_POSSESSIVE.sub("", start.partition(", ")[0])).split()
    return not names.short.isdisjoint(words[:6])


def _defined_in(sentence: str) -> Kind | None:
    plain = _BRACKETS.sub("", sentence)
    link = _COPULA.search(plain, 0, 150) or _APPOSITION.match(plain)
    if not link:
        return None
    # A war has its years too, so the nouns still decide between a person and a thing.
    has_lived = bool(_LIFE.search(sentence))
    if not has_lived and _IN_A_STORY.search(_noun_phrase(plain)):
        return "character"
    # "X, fictional detective, who is the hero of …" has both, and the first decides.
    starts = sorted({found.end() for found in (link, _APPOSITION.match(plain)) if found})
    kinds = (_first_noun(_noun_phrase(plain[start:]).split(), has_lived) for start in starts)
    kind = next(filter(None, kinds), None)
    return "person" if kind != "character" and _BORN.search(sentence) else kind


def _noun_phrase(text: str) -> str:
    return _END_OF_NOUN.split(" ".join(_TOKEN.findall(text[:200].lower())), maxsplit=1)[0]


def _first_noun(words: list[str], has_lived: bool) -> Kind | None:
    """A noun may qualify the next: a "film director" and a "character actor" are people."""
    nouns = cues("nouns")
    people = nouns["person"].union(*cues("callings").values())
    kind: Kind | None = None
    for at, word in enumerate(words[:16]):
        if word in nouns["unreal"]:
            return "character"
        if word in people or word.removesuffix("s") in people:
            return "person"
        if word in nouns["character"] and not has_lived:
            kind = "character"
        elif word in nouns["thing"] or word.removesuffix("s") in nouns["thing"]:
            following = words[at + 1] if at + 1 < len(words) else "."
            if following in _PREPOSITIONS or _AFTER_A_NOUN.fullmatch(following):
                kind = kind or "thing"
        elif (word == "," and kind == "character") or (
            word in _PREPOSITIONS and (kind or (at and words[at - 1] not in ("one", "kind")))
        ):
            break
    return kind
