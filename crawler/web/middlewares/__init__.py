"""Downloader middlewares: where a request may go, and when."""

from typing import Self

from scrapy.crawler import Crawler

from crawler.web.plan import Plan


class Middleware:
    """A middleware that follows the spider's plan."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.plan: Plan = crawler.spider.plan  # type: ignore[union-attr]

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
