"""From names to stored biographies."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from crawler.corpus.queries import Query
from crawler.web.plan import Plan
from crawler.web.results import CrawlResult

__all__ = ["CrawlResult", "crawl", "results_of"]


def crawl(
    db_path: str | Path | None,
    names: Sequence[str | Query],
    urls: Sequence[str] = (),
    *,
    refresh: bool = False,
    **choices: Any,
) -> list[CrawlResult]:
    """Crawl people, and return a result for each in the order given.

    A name may also be a Wikipedia address or a Wikidata id. `choices` are the fields of `Plan`.
    """
    plan = Plan.of(db_path, names, urls, refresh=refresh, **choices)
    return results_of(plan)


def results_of(
    plan: Plan, track: Callable[[Iterator[Any]], Iterable[Any]] = iter
) -> list[CrawlResult]:
    """Carry out a plan. `track` is passed an iterator with an element for each person done."""
    from crawler.web.runner import run
    from crawler.web.spider import BiosSpider

    *_, results = track(run(BiosSpider, plan))
    return plan.in_order(results)
