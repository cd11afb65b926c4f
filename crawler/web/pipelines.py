"""Store the spider's pages."""

from typing import Any, Self

from scrapy.crawler import Crawler

from crawler.corpus.duplicates import phrases
from crawler.corpus.pages import save_page, text_hash, variants
from crawler.web.frontier import Frontier
from crawler.web.items import PageItem
from crawler.web.links import Origin


class StorePipeline:
    """Each page is stored in one transaction with its link's state and its next link.

    So a crawl that is killed at any moment resumes with nothing lost or doubled.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._spider: Any = crawler.spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            frontier: Frontier = self._spider.frontier
            with frontier.db.transaction():
                _store(frontier, item)
                if item.next_link:
                    frontier.add_links(item.person, [item.next_link])
        return item


def _store(frontier: Frontier, item: PageItem) -> None:
    db, person, link, page = frontier.db, item.person, item.link, item.page
    article = db.query(
        "SELECT page_id FROM links WHERE person_id = ? AND url = ? AND origin = 'wikipedia'",
        [person.id, page.url],
    )
    if article and link.origin != Origin.WIKIPEDIA:
        frontier.settle(person, link, page_id=article[0]["page_id"])
        return
    if _is_displaced(frontier, item):
        frontier.settle(person, link, problem="no longer shows the biography")
        return
    dropped = _move_imported(frontier, item)
    # A page that has moved takes the user's decision along.
    db.conn.execute(
        "UPDATE OR IGNORE pages SET url = ? "
        "WHERE id = (SELECT page_id FROM links WHERE person_id = ? AND url = ?)",
        [page.url, person.id, link.url],
    )
    page_id = save_page(db, person, page, item.html).id
    if dropped:
        db.conn.execute("UPDATE pages SET decision = 'drop' WHERE id = ?", [page_id])
    frontier.settle(person, link, page_id=page_id)


def _is_displaced(frontier: Frontier, item: PageItem) -> bool:
    """Whether something like a paywall or a bot check now stands where a biography was."""
    old = None if item.page.biography else frontier.stored_page(item.person, item.link)
    return bool(old and old.biography and phrases(old.text).isdisjoint(phrases(item.page.text)))


def _move_imported(frontier: Frontier, item: PageItem) -> bool:
    """Give a suffix to another text imported from that address. True if it was dropped."""
    rows = frontier.db.query(
        "SELECT id, text_hash, decision FROM pages WHERE person_id = ? AND url = ? "
        "AND text_hash != ? AND NOT EXISTS (SELECT 1 FROM links WHERE page_id = pages.id)",
        [item.person.id, item.page.url, text_hash(item.page.text)],
    )
    if not rows:
        return False
    ((page_id, digest, decision),) = rows
    url = variants(item.page.url, digest)[1]
    frontier.db.conn.execute("UPDATE OR IGNORE pages SET url = ? WHERE id = ?", [url, page_id])
    return bool(decision == "drop")
