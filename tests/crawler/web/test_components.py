"""A user's own Scrapy components see the crawl's pages, beside the project's."""

import json
import os
import sqlite3
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from scrapy.exceptions import DropItem

from crawler.crawl import crawl
from crawler.errors import UserError
from crawler.web import pipelines
from crawler.web.items import PageItem
from tests.standin import LOVELACE_RETOLD, web_page

RETOLD = web_page("Ada Lovelace", LOVELACE_RETOLD)


def test_a_users_middlewares_see_every_request_and_every_page(ada, site):
    asked, seen = [], []

    class Requests:
        def process_request(self, request):
            asked.append(request.url)

    class Items:
        async def process_spider_output(self, response, result):
            async for output in result:
                if isinstance(output, PageItem):
                    seen.append((output.person.wikidata_id, output.page.url))
                yield output

    site.serve("/robots.txt", "User-agent: *\nDisallow: /closed")
    life, closed = site.serve("/life", RETOLD), site.serve("/closed", RETOLD)
    settings = {"DOWNLOADER_MIDDLEWARES": {Requests: 543}, "SPIDER_MIDDLEWARES": {Items: 543}}
    crawl(None, ["Ada Lovelace"], [life, closed], settings=settings)
    assert seen == [("Q7259", ada), ("Q7259", life)]
    assert asked.count(ada) == asked.count(life) == 1
    assert site.paths == ["/life"]


def test_a_users_pipeline_may_change_a_page_or_drop_it_for_good(ada, site, stored):
    class ArticleOnly:
        def process_item(self, item):
            if item.page.url != ada:
                raise DropItem("not the article")
            item.page = replace(item.page, title="Changed")
            return item

    settings = {"ITEM_PIPELINES": {ArticleOnly: 100}}
    crawl(None, ["Ada Lovelace"], [site.serve("/life", RETOLD)], settings=settings)
    crawl(None, ["Ada Lovelace"])
    assert {url: page.title for url, page in stored().items()} == {ada: "Changed"}


def test_a_full_disk_ends_the_crawl_with_its_cause(ada, monkeypatch):
    def fail(*_):
        error = sqlite3.OperationalError()
        error.sqlite_errorname = "SQLITE_FULL"
        raise error

    monkeypatch.setattr(pipelines, "save_page", fail)
    with pytest.raises(UserError, match="disk is full"):
        crawl(None, ["Ada Lovelace"])


def test_scrapy_takes_a_users_pipeline_and_a_feed(ada, stored, tmp_path):
    Path("mine.py").write_text(
        "class Printing:\n"
        "    def process_item(self, item):\n"
        "        print(item.person.name, item.page.biography)\n"
        "        return item\n"
    )
    command = [sys.executable, "-m", "scrapy", "crawl", "bios", "-a", "name=Ada Lovelace"]
    command += ["-s", 'ITEM_PIPELINES={"mine.Printing": 100}', "-o", "pages.jsonl"]
    environment = os.environ | {"SCRAPY_SETTINGS_MODULE": "crawler.web.settings"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.stdout == "Ada Lovelace True\n", done.stderr
    assert "WARNING" not in done.stderr
    assert json.loads(Path("pages.jsonl").read_text())["page"]["text"] == stored()[ada].text
