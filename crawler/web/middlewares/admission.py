"""Refuse what a request's address alone rules out."""

from functools import cached_property

from scrapy import Request

from crawler.addresses import endpoint, is_loopback
from crawler.web.contact import user_agent
from crawler.web.failures import PRIVATE, FetchError, SetupError
from crawler.web.middlewares import Middleware


class AdmissionMiddleware(Middleware):
    """Each redirect passes here anew.

    Only a host and port that the user named may be private: in this crawl's plan, or in an earlier
    crawl, whose link carries them in ``meta["named"]``.
    """

    @cached_property
    def _user_agent(self) -> str:
        return user_agent(self.plan.contact)

    def process_request(self, request: Request) -> None:
        place = endpoint(request.url)
        if place is None:
            raise FetchError("is not at a plain http(s) address")
        named = place in self.plan.named or place == request.meta.get("named")
        if is_loopback(place[0]):
            if not named:
                raise FetchError(PRIVATE)
            request.meta["proxy"] = None
        elif not self.plan.contact:
            raise SetupError(
                "was not asked for, since sites expect a way to reach you: "
                "set PROFILER_CONTACT to your e-mail address"
            )
        request.meta["may_be_private"] = named
        request.headers["User-Agent"] = self._user_agent
