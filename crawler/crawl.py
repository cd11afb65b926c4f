"""From names to stored biographies."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from crawler.corpus.queries import Query
from crawler.outcomes import Outcome
from crawler.web.plan import Plan

__all__ = ["Outcome", "crawl", "outcomes_of"]


def crawl(
    db_path: str | Path | None,
    names: Sequence[str | Query],
    urls: Sequence[str] = (),
    *,
    refresh: bool = False,
    **choices: Any,
) -> list[Outcome]:
    """Crawl people, and return an outcome for each in the order given.

    A name may also be a Wikipedia address or a Wikidata id. `choices` are the fields of `Plan`.
    """
    plan = Plan.of(db_path, names, urls, refresh=refresh, **choices)
    return plan.in_order(outcomes_of(plan))


def outcomes_of(plan: Plan) -> Iterator[Outcome]:
    """Carry out a plan, and yield each person's outcome as soon as it is known."""
    from crawler.web.running import run
    from crawler.web.spider import BiosSpider

    return run(BiosSpider, plan)
