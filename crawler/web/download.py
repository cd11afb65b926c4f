"""Make requests, only to where a crawl may go, and within limits of size and time."""

import asyncio
import socket
import ssl
from contextlib import suppress
from typing import Any

import aiohttp
import truststore
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from yarl import URL

from crawler.addresses import is_public
from crawler.web.failures import (
    PRIVATE,
    CertificateError,
    ConnectionLostError,
    FetchError,
    PassingError,
    SetupError,
    UnreachableError,
)

CONNECT_SECONDS = 10
# aiohttp's own limits, 8,190 bytes and 128 headers, are under some sites' security policies.
_HEADER_BYTES = 256 * 1024
_MOST_HEADERS = 500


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
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _as_failure(error) from None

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
            if answer.status == 407:
                raise _refused_by_proxy(answer.status)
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
                    limit=0,
                    socket_factory=public_socket if guarded else None,
                    # Python's own certificates and c-ares fail on machines where the system's work.
                    ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
                    resolver=aiohttp.ThreadedResolver(),
                ),
                cookie_jar=aiohttp.DummyCookieJar(),
                auto_decompress=False,
                max_line_size=_HEADER_BYTES,
                max_field_size=_HEADER_BYTES,
                max_headers=_MOST_HEADERS,
            )
        return self._sessions[guarded]


def _as_failure(error: Exception) -> FetchError:
    match error:
        case TimeoutError():
            return PassingError("took too long")
        case aiohttp.ClientHttpProxyError():
            return _refused_by_proxy(error.status)
        case aiohttp.ClientProxyConnectionError():
            return SetupError(
                f"was not asked for, since the proxy at {error.host}:{error.port} does not answer: "
                "check https_proxy and http_proxy"
            )
        case aiohttp.ClientConnectorCertificateError(certificate_error=fault):
            reason = getattr(fault, "verify_message", None) or fault
            return CertificateError(f"has a certificate that could not be verified ({reason})")
        case aiohttp.ClientSSLError():
            return UnreachableError("could not agree on a secure connection (TLS)")
        case aiohttp.ClientConnectorDNSError():
            return UnreachableError("could not be reached, as its name does not resolve")
        case aiohttp.ClientConnectorError(os_error=PrivateAddressError()):
            return FetchError(PRIVATE)
        case aiohttp.ClientConnectorError():
            return UnreachableError("could not be reached")
        case aiohttp.ClientResponseError():
            return PassingError("gave an answer that is not valid HTTP")
        case ValueError():
            return FetchError("has a malformed address")
    return ConnectionLostError("was cut off")


def _refused_by_proxy(status: int) -> FetchError:
    if status != 407:
        return SetupError(f"was blocked by your proxy with status {status}")
    return SetupError(
        "was not asked for, since your proxy wants a login (407): give one in https_proxy and "
        "http_proxy, as http://user:password@host:port"
    )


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
