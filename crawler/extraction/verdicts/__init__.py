"""Decide whether a page is an English biography of a person, and say why.

Rules settle what they can: the language, whom the page names, a namesake's dates, an
encyclopedia's own categories. A small logistic model weighs the signals of what remains.
"""

import json
import math
import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from crawler.extraction.cues import DATA, cues
from crawler.extraction.leads import is_split_from
from crawler.extraction.verdicts.definitions import kind_of
from crawler.extraction.verdicts.namesakes import namesake
from crawler.extraction.verdicts.naming import Names, is_titled_for, names_person, subject_of
from crawler.extraction.verdicts.signals import SIGNALS, has_biography_meta, measure
from crawler.extraction.wikisource import REFERENCE_WORK
from crawler.language import is_english
from crawler.people import Person, name_key

if TYPE_CHECKING:
    from crawler.extraction.document import Document
    from crawler.extraction.wiki import Wiki

WEIGHTS = DATA / "verdict_weights.json"
FEWEST_WORDS = 15

_PERSON_CATEGORY = re.compile(
    r"(?m)^(?:\d+s?(?:\w\w-century)?(?: BCE?)? (?:births|deaths)|Living people"
    r"|Year of (?:birth|death) .*)$"
)
_REASONS = 3


@dataclass(frozen=True, slots=True)
class Verdict:
    biography: bool
    reason: str


def judge(document: "Document", person: Person | None, *, strict: bool = False) -> Verdict:
    """With no person, the question is whether the page is anyone's biography."""
    if strict and not has_biography_meta(document):
        return Verdict(False, 'its description and keywords lack "biograph" (the strict filter)')
    return by_rule(document, person) or weigh(signals_of(document, person), _weights())


def judge_part(document: "Document", person: Person, part: int) -> Verdict:
    """A later page seldom says again whom it is about, but the next number may be the next life."""
    subject = None if is_titled_for(document, person) else subject_of(document)
    if subject and signals_of(document, None)["birth"] and judge(document, None).biography:
        return Verdict(False, f"it is about {subject}, and no part of the page before it")
    return _unreadable(document) or Verdict(True, f"it is page {part} of a biography")


def judge_entry(document: "Document", person: Person) -> Verdict:
    """Wikidata names the entry as theirs, though it may be under a peerage or an old spelling."""
    verdict = judge(document, person)
    if (
        verdict.biography
        or document.life_starts
        or _unreadable(document)
        or (document.wiki and document.wiki.disambiguation)
    ):
        return verdict
    opening = name_key(document.text[:300]).split()
    if Names.of(person).short.isdisjoint(opening) or namesake(document, person):
        return verdict
    return Verdict(True, f"Wikidata names it as the entry on {person.name} in {document.work}")


def by_rule(document: "Document", person: Person | None) -> Verdict | None:
    wiki = document.wiki
    if wiki and wiki.disambiguation:
        return Verdict(False, "it is a disambiguation page")
    if wiki and wiki.missing:
        return Verdict(False, "the wiki has no such article")
    if document.quotations and not document.text:
        return Verdict(False, 'it has no "Quotes about" section')
    if verdict := _unreadable(document):
        return verdict
    if person and document.life_starts:
        return Verdict(False, f"it tells several lives, and none has the years of {person.name}")
    if person and wiki and is_split_from(wiki.title, person):
        return Verdict(True, f"it is split off from the article on {person.name}")
    if person and (reason := _someone_else(document, person)):
        return Verdict(False, reason)
    if document.quotations:
        return Verdict(True, "it quotes others on the person")
    if person and REFERENCE_WORK.search(document.work or "") and is_titled_for(document, person):
        return Verdict(True, f"it is the entry on {person.name} in {document.work}")
    return (_by_categories(wiki) if wiki else None) or _by_opening(document, person)


def signals_of(document: "Document", person: Person | None) -> dict[str, float]:
    return measure(document, _names(document, person))


def weigh(signals: dict[str, float], weights: dict[str, float]) -> Verdict:
    score = weights["intercept"] + sum(weights[name] * value for name, value in signals.items())
    biography = score > 0
    pulls = {name: weights[name] * value for name, value in signals.items() if value >= 0.5}
    strongest = sorted(pulls, key=lambda name: pulls[name], reverse=biography)[:_REASONS]
    reasons = [SIGNALS[name][1] for name in strongest if pulls[name] * score > 0]
    if not biography and signals["stages"] < 0.5:
        reasons.append("it tells little of a life")
    chance = 1 / (1 + math.exp(-score))
    return Verdict(biography, f"{'; '.join(reasons) or 'its signals are weak'} (p = {chance:.2f})")


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8"))["weights"])


def _unreadable(document: "Document") -> Verdict | None:
    if document.oversized:
        return Verdict(False, "it has too many tags to be read")
    if not is_english(document.text):
        return Verdict(False, "it is not in English")
    fewest = 1 if document.wiki else FEWEST_WORDS
    if len(document.text.split(maxsplit=fewest)) < fewest:
        return Verdict(False, "it has hardly any prose")
    return None


def _someone_else(document: "Document", person: Person) -> str | None:
    if document.wiki and document.wiki.wikidata_id and person.wikidata_id:
        same = document.wiki.wikidata_id == person.wikidata_id
        return (
            None if same else f"it is about {document.wiki.wikidata_id}, not {person.wikidata_id}"
        )
    if not names_person(document, person):
        return f"neither its title nor its opening is about {person.name}"
    reason = None if document.quotations else namesake(document, person)
    return reason and f"it is about a namesake: {reason}"


def _names(document: "Document", person: Person | None) -> Names | None:
    if person is None and (subject := subject_of(document)):
        person = Person(subject)
    return Names.of(person) if person else None


def _by_opening(document: "Document", person: Person | None) -> Verdict | None:
    """A character's story has all the signals of a life, and a place's history has many."""
    kind = kind_of(document, _names(document, person))
    words = set(name_key(document.head.title).split())
    if kind == "character" or (kind != "person" and words & cues("title")["fiction"]):
        return Verdict(False, "it is about a character of fiction or myth")
    if kind == "thing" and "biography" not in words:
        return Verdict(False, "it opens by defining a thing, and not a person")
    return None


def _by_categories(wiki: "Wiki") -> Verdict | None:
    categories = "\n".join(wiki.categories)
    if found := _PERSON_CATEGORY.search(categories):
        return Verdict(True, f'it is an encyclopedia\'s article in the category "{found[0]}"')
    if wiki.wikipedia and len(wiki.categories) >= 3:
        return Verdict(False, "Wikipedia files it under no year of birth or death")
    return None
