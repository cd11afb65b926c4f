"""Everything about each person of a cohort, from one reading of their pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from crawler.corpus.pages import StoredPage
from crawler.corpus.people import attributes_of
from crawler.people import Person
from profiler.analysis.biography import Biography, CitedMention
from profiler.analysis.corrections import corrections_of
from profiler.analysis.pipeline import Analyser, analyse
from profiler.cohort.kappa import CodedPair
from profiler.cohort.statement_sheet import SheetStatement, blind_pairs, sheet_statements
from profiler.database import Database
from profiler.models.model import Model
from profiler.profiles.records import FacetScore, Profile, TraitScore
from profiler.profiles.scoring import profile_of
from profiler.selection import Selection


@dataclass(frozen=True, repr=False)
class Member:
    person: Person
    profile: Profile
    #: Those of each distinct sentence.
    mentions: list[CitedMention]
    statements: list[SheetStatement]
    #: The pages that were used, without their text, and the number of words used from each.
    pages: list[tuple[StoredPage, int]]
    columns: dict[str, str]
    #: For each mention and sentence that was coded blind, the product's answer and the coder's.
    blind_mentions: list[tuple[str, str]]
    blind_sentences: list[CodedPair]

    def __repr__(self) -> str:
        return f"<Member {self.person.name}>"

    def score(self, scale: str) -> TraitScore | FacetScore | None:
        """On a trait or a facet, unless they have too little text for any."""
        if self.profile.traits is None:
            return None
        return self.profile.traits.get(scale) or self.profile.facets[scale]


def read_members(
    db: Database, people: Sequence[Person], model: Model, analyser: Analyser, selection: Selection
) -> list[Member]:
    members = analyse(db, people, partial(_member, model), analyser, selection)
    return [_with_users_own(db, member) for member in members]


def _with_users_own(db: Database, member: Member) -> Member:
    blind = {(fix.sentence, fix.start) for fix in corrections_of(db, member.person) if fix.blind}
    codings = [
        (one.product_about, one.about)
        for one in member.mentions
        if one.product_about and (one.sentence, one.start) in blind
    ]
    return replace(member, columns=attributes_of(db, member.person), blind_mentions=codings)


def _member(model: Model, biography: Biography) -> Member:
    mentions: dict[tuple[str, int], CitedMention] = {}
    for mention in biography.cited_mentions():
        mentions.setdefault((mention.sentence, mention.start), mention)
    return Member(
        biography.person,
        profile_of(model, biography),
        list(mentions.values()),
        sheet_statements(biography),
        pages=[
            (replace(used.page, text=""), used.words)
            for used in biography.pages
            if isinstance(used.page, StoredPage)
        ],
        columns={},
        blind_mentions=[],
        blind_sentences=blind_pairs(biography),
    )
