"""Everything about each person of a cohort, from one reading of their pages."""

from dataclasses import dataclass, replace
from functools import partial

from crawler.corpus.pages import StoredPage
from crawler.corpus.people import attributes_of
from crawler.people import Person
from lexicon.markers import Lexicon
from profiler.analysis.biography import Biography, CitedMention
from profiler.analysis.corrections import corrections_of
from profiler.analysis.finders import Reader
from profiler.analysis.pipeline import analyse
from profiler.database import Database
from profiler.models.model import Model
from profiler.profiles.records import Profile
from profiler.profiles.scoring import profile_of
from profiler.selection import Names, Selection


@dataclass(frozen=True)
class Member:
    profile: Profile
    #: Those of each distinct sentence.
    mentions: list[CitedMention]
    #: The pages that were used, without their text, and the number of words used from each.
    pages: list[tuple[StoredPage, int]]
    columns: dict[str, str]
    #: For each mention that was coded blind, the product's answer and the coder's.
    blind_codings: list[tuple[str, str]]


def read_members(
    db: Database,
    names: Names,
    model: Model,
    lexicon: Lexicon | None,
    reader: Reader,
    selection: Selection,
) -> list[Member]:
    people = selection.people(db, names)
    members = analyse(
        db, people, partial(_member, model), model.analyser(lexicon, reader), selection
    )
    return [_with_users_own(db, *pair) for pair in zip(people, members, strict=True)]


def _with_users_own(db: Database, person: Person, member: Member) -> Member:
    blind = {(fix.sentence, fix.start) for fix in corrections_of(db, person) if fix.blind}
    codings = [
        (one.product_about, one.about)
        for one in member.mentions
        if one.product_about and (one.sentence, one.start) in blind
    ]
    return replace(member, columns=attributes_of(db, person), blind_codings=codings)


def _member(model: Model, biography: Biography) -> Member:
    profile = profile_of(model, biography)
    mentions = [
        biography.cite(sentence.page, mention)
        for sentence in biography.sentences
        for mention in sentence.mentions
    ]
    pages = [
        (replace(used.page, text=""), used.words)
        for used in biography.pages
        if isinstance(used.page, StoredPage) and used.page.url in profile.sources
    ]
    return Member(profile, mentions, pages, {}, [])
