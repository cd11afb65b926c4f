"""The crawler's part of the public API. lazy-loader can offer only this package's own modules."""

from crawler.crawl import crawl
from crawler.importers.sources import import_paths

__all__ = ["crawl", "import_paths"]
