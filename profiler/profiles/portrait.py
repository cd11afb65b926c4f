"""A person's statements as scores with their sentences: in all, by source and by period."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from crawler.corpus.pages import Page
from lexicon.mentions import Mention
from lexicon.traits import FACETS, TRAITS
from profiler.analysis.biography import Biography
from profiler.analysis.remarks import Remark
from profiler.models.balance import SCALES, THRESHOLD, Balance
from profiler.models.scorer import probability, verdict
from profiler.profiles import records
from profiler.profiles.records import Disagreement, Evidence, FacetScore, Portion, Score
from profiler.stats.intervals import Estimate

# Halves take passages of about a paragraph in turn, since a text may come as one long paragraph.
_PASSAGE_CHARACTERS = 600
_UNDATED = "undated"


class Portrait:
    def __init__(self, biography: Biography, remarks: Sequence[Remark]) -> None:
        self.biography = biography
        self.remarks = remarks
        self.balance = Balance.of(remarks)
        self.scores = _scores(self.balance)
        self.statements = _statements(self.balance)

    @cached_property
    def evidence(self) -> dict[str, list[Evidence]]:
        """By trait and facet, the clearest first. Each list's weights add up to its score."""
        return self._evidence(self.balance)

    def facets(self) -> dict[str, FacetScore]:
        return {
            name: FacetScore(
                **vars(self.scores[name]),
                trait=facet.trait,
                evidence=self.evidence[name],
                halves=self.halves[name],
            )
            for name, facet in FACETS.items()
        }

    def reading(self) -> dict[str, Estimate]:
        shares = {trait: self.scores[trait] for trait in TRAITS}
        return {
            trait: Estimate(*(2 * share - 1 for share in (one.probability, *one.interval)))
            for trait, one in shares.items()
        }

    @cached_property
    def halves(self) -> dict[str, tuple[float, float]]:
        """Each trait's and facet's score in alternate passages."""
        odd = np.array(
            [one.statement.offset // _PASSAGE_CHARACTERS % 2 for one in self.remarks], dtype=bool
        )
        first, second = (self.balance.among(half).scores.tolist() for half in (~odd, odd))
        return {scale: (first[at], second[at]) for at, scale in enumerate(SCALES)}

    def by_source(self) -> list[Portion]:
        return [self._portion(name, *own) for name, own in self._sources.items()]

    def by_period(self) -> list[Portion]:
        """By the decade in which the text was published or last revised, if any is known."""
        periods = self._grouped(lambda page: f"{page.dated[:3]}0s" if page.dated else _UNDATED)
        if not periods.keys() - {_UNDATED}:
            return []
        return [self._portion(name, *own) for name, own in periods.items()]

    def disagreements(self) -> list[Disagreement]:
        """The facets on which two sources lean opposite ways, and traits with opposite verdicts."""
        balances = [balance for _, balance in self._sources.values()]
        if len(balances) < 2:
            return []
        scores = np.array([balance.scores for balance in balances])
        opposed = {}
        for scale, column in zip(SCALES, scores.T, strict=True):
            ends = [probability(end) for end in (column.max(), column.min())]
            least = 0.5 + 1e-6 if scale in FACETS else THRESHOLD
            if [verdict(end, least) for end in ends] == ["high", "low"]:
                opposed[scale] = balances[column.argmax()], balances[column.argmin()]
        covered = {FACETS[scale].trait for scale in opposed if scale in FACETS}
        return [
            Disagreement(
                trait=FACETS[scale].trait if scale in FACETS else scale,
                facet=scale if scale in FACETS else None,
                high=next(one for one in self._evidence(high, scale)[scale] if one.pole == "high"),
                low=next(one for one in self._evidence(low, scale)[scale] if one.pole == "low"),
            )
            for scale, (high, low) in opposed.items()
            if scale not in covered
        ]

    @cached_property
    def _sources(self) -> dict[str, tuple[list[int], Balance]]:
        return self._grouped(lambda page: page.source)

    def _grouped(self, name_of: Callable[[Page], str]) -> dict[str, tuple[list[int], Balance]]:
        """Each group's pages, by their places, and its balance. A remark counts in each group."""
        places: dict[str, list[int]] = {}
        for place, analysed in enumerate(self.biography.pages):
            places.setdefault(name_of(analysed.page), []).append(place)
        if len(places) == 1:
            return {name: (own, self.balance) for name, own in places.items()}
        names = np.array([name_of(one.page.page) for one in self.remarks], dtype=str)
        return {name: (places[name], self.balance.among(names == name)) for name in sorted(places)}

    def _portion(self, name: str, places: list[int], balance: Balance) -> Portion:
        pages = [self.biography.pages[place] for place in places]
        dates = sorted(one.page.dated for one in pages if one.page.dated)
        scores = self.scores if balance is self.balance else _scores(balance)
        return Portion(
            name,
            dates=(dates[0], dates[-1]) if dates else None,
            words=sum(one.words for one in pages),
            statements=_statements(balance),
            traits={trait: scores[trait] for trait in TRAITS},
            urls=[one.page.url for one in pages],
        )

    def _evidence(self, balance: Balance, only: str | None = None) -> dict[str, list[Evidence]]:
        found: dict[str, list[Evidence]] = {scale: [] for scale in SCALES}
        order = np.argsort(-np.abs(balance.counted["strength"]), kind="stable")
        votes, weights = balance.counted[order], balance.contributions()[order].tolist()
        numbers, places = votes["remark"].tolist(), votes["scale"].tolist()
        for number, place, weight in zip(numbers, places, weights, strict=True):
            if only in (None, scale := SCALES[place]):
                trait = FACETS[scale].trait if scale in FACETS else scale
                fields, markers = self._cited[number]
                pole = "high" if weight > 0 else "low"
                own = fields | markers.get(trait, {})
                found[scale].append(Evidence(**own, pole=pole, weight=weight, trait=trait))
        return found

    @cached_property
    def _cited(self) -> list[tuple[dict[str, Any], dict[str, dict[str, Any]]]]:
        """Each remark's citation, and for each trait the fields of its first marker."""
        cited = []
        for remark in self.remarks:
            statement = self.biography.cite_statement(remark.page, remark.statement)
            mentions = self.biography.markers_of(remark.page, remark.statement)
            markers = {
                self.biography.lexicon[one.marker].trait: self._marker_fields(remark, one)
                for one in reversed(mentions)
            }
            cited.append((vars(statement), markers))
        return cited

    def _marker_fields(self, remark: Remark, mention: Mention) -> dict[str, Any]:
        marker = self.biography.lexicon[mention.marker]
        return {
            "marker": mention.marker,
            "word": mention.word,
            "offset": mention.offset,
            "start": mention.offset - remark.statement.offset,
            "about": mention.about,
            "degree": mention.degree,
            "tier": marker.tier,
            "loading": marker.loading,
            "product_about": (remark.page.recoded or {}).get(mention.offset),
        }


def _statements(balance: Balance) -> int:
    return len(set(balance.counted["remark"].tolist()))


def _scores(balance: Balance) -> dict[str, Score]:
    errors, ends = balance.uncertainty()
    shares, intervals = probability(balance.scores).tolist(), probability(ends).tolist()
    pairs = set(balance.counted[["remark", "scale"]].tolist())
    statements = np.bincount([scale for _, scale in pairs], minlength=len(SCALES))
    scores = {}
    for at, (scale, (for_high, for_low)) in enumerate(zip(SCALES, balance.counts.T, strict=True)):
        found = verdict(shares[at], THRESHOLD)
        scores[scale] = Score(
            score=float(balance.scores[at]),
            probability=shares[at],
            verdict=found,
            standard_error=float(errors[at]),
            interval=(intervals[at][0], intervals[at][1]),
            score_interval=(float(ends[at, 0]), float(ends[at, 1])),
            support=_support(found, for_high, for_low),
            statements=int(statements[at]),
            for_high=int(for_high),
            for_low=int(for_low),
        )
    return scores


def _support(found: str, for_high: int, for_low: int) -> str:
    if found != "unclear":
        return records.CLEAR
    if for_high and for_low:
        return records.CONTESTED
    return records.THIN if for_high or for_low else records.NOTHING_SAID
