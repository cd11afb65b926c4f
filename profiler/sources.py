"""The crawler's two ways of getting text, as the package's public API offers them."""

from crawler.crawl import crawl
from crawler.importers.sources import import_paths

__all__ = ["crawl", "import_paths"]
