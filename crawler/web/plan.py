"""The choices for one crawl, checked before anything is fetched."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from crawler.addresses import endpoint, is_loopback
from crawler.corpus.queries import Query, read_names
from crawler.errors import UserError
from crawler.files.frames import is_frame
from crawler.web.contact import known_contact
from crawler.web.links import MAX_SOURCES, Link, Origin
from crawler.web.results import CrawlResult

WIKIPEDIA = "https://en.wikipedia.org"
WIKIDATA = "https://www.wikidata.org"
WIKIQUOTE = "https://en.wikiquote.org"
WIKISOURCE = "https://en.wikisource.org"
#: Shards divide Wikimedia's connections, and each needs one.
MAX_SHARDS = 8


def checked_url(url: str, what: str = "") -> str:
    url = url.strip().partition("#")[0]
    if endpoint(url) is None:
        raise UserError(
            f'{what}"{url[:200]}" is not a web address. Give one that starts with http:// or '
            "https:// and holds no password, or use `profiler import` for a file."
        )
    return url


def _configured(variable: str) -> str | None:
    url = os.environ.get(variable, "").strip()
    return checked_url(url, f"${variable}: ").rstrip("/").removesuffix("/wiki") if url else None


def parse_shard(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d{1,9})\s*(?:/|of)\s*(\d{1,9})\s*", text)):
        raise UserError(f'The shard "{text}" is not of the form K/N, such as 2/4.')
    return int(found[1]), int(found[2])


@dataclass(frozen=True)
class Plan:
    db_path: Path | str | None = None
    queries: tuple[Query, ...] = ()
    #: Pages for the one person, or for whichever of the people each page is about.
    urls: tuple[str, ...] = ()
    refresh: bool = False
    #: Whether to fetch only what is new or failed for a passing reason, and no stale page.
    retry: bool = False
    #: Whether to apply the paper's meta-tag filter too.
    strict: bool = False
    #: Seconds between requests to one site. Wikimedia's own hosts never get less than they ask.
    delay: float | None = None
    shard: tuple[int, int] = (1, 1)
    max_sources: int = MAX_SOURCES
    #: Whether to follow links to other sites. By default, a crawl of a mirror does not.
    web: bool | None = None
    #: Scrapy settings of the user's own, such as further `ITEM_PIPELINES`.
    settings: Mapping[str, Any] = field(default_factory=dict, hash=False)
    contact: str | None = field(default_factory=known_contact)
    wikipedia: str = field(
        default_factory=lambda: _configured("PROFILER_WIKIPEDIA_URL") or WIKIPEDIA
    )
    wikidata: str = field(default_factory=lambda: _configured("PROFILER_WIKIDATA_URL") or WIKIDATA)
    wikiquote: str | None = field(default_factory=lambda: _configured("PROFILER_WIKIQUOTE_URL"))
    wikisource: str | None = field(default_factory=lambda: _configured("PROFILER_WIKISOURCE_URL"))
    searxng: str | None = field(default_factory=lambda: _configured("PROFILER_SEARXNG_URL"))

    def __post_init__(self) -> None:
        if (self.queries or self.urls) and os.environ.get("PROFILER_OFFLINE"):
            raise UserError("$PROFILER_OFFLINE is set, which forbids every request. Unset it.")
        number, shards = self.shard
        if not 1 <= number <= shards <= MAX_SHARDS:
            raise UserError(
                f"There is no shard {number}/{shards}. Count from 1, and use at most "
                f"{MAX_SHARDS}: more could not share Wikimedia's limit on connections."
            )
        if self.delay is not None and not 0 <= self.delay <= 3600:
            raise UserError(f"The delay is {self.delay}. Give 0 to 3,600 seconds.")
        for url in self._given():
            checked_url(url)

    @classmethod
    def of(
        cls,
        db_path: Path | str | None,
        names: Sequence[str | Query],
        urls: Sequence[str] = (),
        **choices: Any,
    ) -> "Plan":
        if is_frame(names):
            names = read_names(names)
        names = [names] if isinstance(names, str) else names
        urls = [urls] if isinstance(urls, str) else urls
        queries = tuple(Query.of(name) if isinstance(name, str) else name for name in names)
        if not queries and not urls:
            raise UserError("There is nobody to crawl. Give a name, or a file of names.")
        return cls(db_path, queries, tuple(dict.fromkeys(map(checked_url, urls))), **choices)

    def entity_url(self, wikidata_id: str) -> str:
        return f"{self.wikidata}/wiki/Special:EntityData/{wikidata_id}.json"

    def may_follow(self, link: Link) -> bool:
        """Whether to ask for a link now. Those that are ruled out for good fail when asked for."""
        place = endpoint(link.url)
        if link.origin == Origin.USER or not place or place in self.named or is_loopback(place[0]):
            return True
        return (self.follows_links or place in self.wikimedia) and bool(self.contact)

    def includes(self, query: Query) -> bool:
        """Whether a person falls to this shard."""
        return query.shard(self.shard[1]) == self.shard[0]

    def in_order(self, results: Iterable[CrawlResult]) -> list[CrawlResult]:
        """Results in the order of their queries, and then those of pages that are nobody's."""
        waiting: defaultdict[str, list[CrawlResult]] = defaultdict(list)
        for result in results:
            waiting[result.query].append(result)
        asked = [waiting[query.text].pop(0) for query in self.queries if waiting[query.text]]
        return asked + [result for rest in waiting.values() for result in rest]

    @cached_property
    def named(self) -> frozenset[tuple[str, int] | None]:
        """The hosts and ports that the user named, which alone may be private."""
        mirrors = {self.wikipedia, self.wikidata, self.wikiquote, self.wikisource} - {
            WIKIPEDIA,
            WIKIDATA,
        }
        return frozenset(endpoint(url) for url in [*self._given(), *mirrors, self.searxng] if url)

    @cached_property
    def wikimedia(self) -> set[tuple[str, int] | None]:
        wikis = (self.wikipedia, self.wikidata, self.wikiquote, self.wikisource)
        return {endpoint(url) for url in wikis if url}

    @property
    def leaves_this_machine(self) -> bool:
        places = self.named | self.wikimedia
        return self.follows_links or any(place and not is_loopback(place[0]) for place in places)

    @property
    def follows_links(self) -> bool:
        return (self.wikipedia == WIKIPEDIA or bool(self.searxng)) if self.web is None else self.web

    def _given(self) -> Iterable[str]:
        return [*self.urls, *(url for query in self.queries for url in query.urls)]


NO_PLAN = Plan(
    contact=None, wikipedia="", wikidata="", wikiquote=None, wikisource=None, searxng=None
)


def plan_from_arguments(arguments: Mapping[str, str]) -> Plan:
    """The plan for Scrapy's ``-a name=value`` arguments."""
    rest = dict(arguments)
    names: list[str | Query] = [rest.pop("name")] if "name" in rest else []
    if "names" in rest:
        names += read_names(Path(rest.pop("names")).expanduser())
    # An address may hold commas itself.
    listed = re.split(r"[,\s]+(?=\w+://)", f"{rest.pop('urls', '')} {rest.pop('url', '')}")
    urls = [url.strip(" ,") for url in listed if url.strip(" ,")]
    db_path, choices = rest.pop("db", None), {}
    for name, text in rest.items():
        if name not in _ARGUMENTS:
            known = ", ".join(["name", "names", "urls", "db", *_ARGUMENTS])
            raise UserError(f'There is no argument "{name}". Choose from {known}.')
        try:
            choices[name] = _ARGUMENTS[name](text)
        except ValueError:
            raise UserError(f'"{text}" is not a number, as {name} must be.') from None
    return Plan.of(db_path, names, urls, **choices)


def _switch(text: str) -> bool:
    return text.lower() not in ("", "0", "no", "false", "off")


_ARGUMENTS: dict[str, Callable[[str], Any]] = {
    "refresh": _switch,
    "strict": _switch,
    "web": _switch,
    "delay": float,
    "shard": parse_shard,
    "max_sources": int,
}
