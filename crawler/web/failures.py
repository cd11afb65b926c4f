"""Why a page could not be had, or a person could not be found."""

from scrapy.exceptions import IgnoreRequest

from crawler.web.results import Candidate

PRIVATE = "leads to a private address that you did not name"


class FetchError(IgnoreRequest):
    """A failure that another try would repeat. The message completes "The page ..."."""


class MissingPageError(FetchError):
    """The site has no such page."""


class PassingError(FetchError):
    """A failure that a later crawl should try again."""


class ConnectionLostError(PassingError):
    """A failure that is worth another try at once."""


class UnresolvedError(Exception):
    """No one human answers to a query. The message says why, and what to do."""

    def __init__(
        self, problem: str, candidates: tuple[Candidate, ...] = (), *, lasting: bool = True
    ) -> None:
        super().__init__(problem)
        self.candidates = candidates
        #: Whether asking again tomorrow would get the same answer.
        self.lasting = lasting and not candidates


class NoArticleError(UnresolvedError):
    """Wikipedia has nothing under any spelling of a name."""
