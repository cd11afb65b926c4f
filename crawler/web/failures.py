"""Why a page could not be had, or a person could not be found."""

from scrapy.exceptions import IgnoreRequest

from crawler.web.results import Candidate

PRIVATE = "leads to a private address that you did not name"


class FetchError(IgnoreRequest):
    """A failure that another try would repeat. The message completes "The page ..."."""

    #: What the user can do, where the message does not say.
    advice = ""


class MissingPageError(FetchError):
    """The site has no such page."""


class PassingError(FetchError):
    """A failure that a later crawl should try again."""

    advice = "Try again later."


class ConnectionLostError(PassingError):
    """A failure that is worth another try at once."""

    advice = "Check the network, or try again later."


class UnreachableError(PassingError):
    """Nothing answers at the address: the site may be gone."""

    advice = "Check the network, or try again later."


class CertificateError(UnreachableError):
    advice = (
        "Check this machine's clock. If your network inspects HTTPS, add its root certificate to "
        "the system's trust store."
    )


class ForbiddenError(PassingError):
    """A 401 or 403. Sites block a crawler for a while, or until its User-Agent is mended."""

    advice = "Check that PROFILER_CONTACT is an address at which you can be reached."


class SetupError(PassingError):
    """A fault on this side, such as in the proxy's settings. The message says what to do."""

    advice = ""


class UnresolvedError(Exception):
    """No one human answers to a query. The message says why, and what to do."""

    def __init__(
        self,
        problem: str,
        candidates: tuple[Candidate, ...] = (),
        *,
        cause: FetchError | None = None,
    ) -> None:
        super().__init__(problem)
        self.candidates = candidates
        #: Why Wikimedia could not be asked.
        self.cause = cause
        #: Whether asking again tomorrow would get the same answer.
        self.lasting = not (cause or candidates)


class NoArticleError(UnresolvedError):
    """Wikipedia has nothing under any spelling of a name."""
