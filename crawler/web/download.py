"""Make requests, only to where a crawl may go, and within limits of size and time."""

import asyncio
import socket
from contextlib import suppress
from typing import Any

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from yarl import URL

from crawler.addresses import is_public
from crawler.web.failures import PRIVATE, ConnectionLostError, FetchError, PassingError

CONNECT_SECONDS = 10


class PrivateAddressError(OSError):
    """An OSError, so that aiohttp goes on to a name's other addresses."""


class GuardedDownloadHandler(BaseDownloadHandler):
    """Scrapy's handlers connect to whatever a name resolves to.

    This one checks the address as each socket opens, so a name cannot resolve to a public address
    for the check and to a private one for the request.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def download_request(self, request: Request) -> Response:
        try:
            return await self._download(request)
        except TimeoutError:
            raise PassingError("took too long") from None
        except aiohttp.ClientConnectorCertificateError:
            raise PassingError("has a certificate that could not be verified") from None
        except aiohttp.ClientConnectorError as error:
            if isinstance(error.os_error, PrivateAddressError):
                raise FetchError(PRIVATE) from None
            raise PassingError("could not be reached") from None
        except (aiohttp.InvalidURL, ValueError):
            raise FetchError("has a malformed address") from None
        except (aiohttp.ClientError, OSError):
            raise ConnectionLostError("was cut off") from None

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def _download(self, request: Request) -> Response:
        url, proxy = URL(request.url), request.meta.get("proxy")
        named = request.meta.get("may_be_private", False)
        if proxy and not named:
            await _refuse_private_name(url.host or "")
        headers = dict(request.headers.to_tuple_list())
        login = headers.pop("Proxy-Authorization", None) if url.scheme == "https" else None
        async with self._session(guarded=not (named or proxy)).get(
            url,
            headers=headers,
            allow_redirects=False,
            proxy=proxy,
            proxy_headers={"Proxy-Authorization": login} if login else None,
            timeout=aiohttp.ClientTimeout(
                total=request.meta["download_timeout"], connect=CONNECT_SECONDS
            ),
        ) as answer:
            body = await self._read(answer)
        return Response(request.url, answer.status, Headers(answer.raw_headers), body)

    async def _read(self, answer: aiohttp.ClientResponse) -> bytes:
        limit = self.crawler.settings.getint("DOWNLOAD_MAXSIZE")
        chunks, size = [], 0
        async for chunk in answer.content.iter_any():
            chunks.append(chunk)
            size += len(chunk)
            if max(size, answer.content_length or 0) > limit:
                raise FetchError(f"is larger than {limit / 2**20:g} MB")
        return b"".join(chunks)

    def _session(self, *, guarded: bool) -> aiohttp.ClientSession:
        if guarded not in self._sessions:
            self._sessions[guarded] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    limit=0, socket_factory=public_socket if guarded else None
                ),
                cookie_jar=aiohttp.DummyCookieJar(),
                auto_decompress=False,
            )
        return self._sessions[guarded]


def public_socket(address: tuple[Any, ...]) -> socket.socket:
    family, kind, protocol, _, (host, *_) = address
    if not is_public(host):
        raise PrivateAddressError(PRIVATE)
    return socket.socket(family, kind, protocol)


async def _refuse_private_name(host: str) -> None:
    """A proxy resolves names itself, and behind one a name may not resolve here at all."""
    with suppress(socket.gaierror):
        found = await asyncio.get_running_loop().getaddrinfo(host, None)
        if not all(is_public(str(address[4][0])) for address in found):
            raise FetchError(PRIVATE)
