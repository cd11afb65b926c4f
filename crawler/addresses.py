"""Web addresses: their one spelling, and which of them a crawl may reach."""

import ipaddress
import re
from urllib.parse import quote, unquote, urlsplit

MAX_URL_CHARACTERS = 2000

_PORTS = {"http": 80, "https": 443}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_IPV4_COMPATIBLE = ipaddress.ip_network("::/96")
#: A page's number ends its path (/2, -2.html, /page/2/) or is a parameter (?page=2).
PAGE_NUMBER = re.compile(
    r"(?:[?&](?:page|pg|p|part|pagenum|pagewanted)=|[/_-]?(?:page|part|pg)[/_-]?|[/_-]|(?<=[a-z]))"
    r"(\d{1,2})(?=/?$|\.[a-z]{3,5}$|&)",
    re.IGNORECASE,
)


def endpoint(url: str) -> tuple[str, int] | None:
    """The host and port of an http(s) address. Anything else, or one that logs in, has none."""
    try:
        parts = urlsplit(url)
        port = parts.port or _PORTS[parts.scheme]
    except (ValueError, KeyError):
        return None
    if parts.scheme not in _PORTS or "@" in parts.netloc or len(url) > MAX_URL_CHARACTERS:
        return None
    return (parts.hostname.rstrip("."), port) if parts.hostname else None


def site_of(url: str) -> str:
    """``britannica.com`` for a page there, and nothing for a file's name."""
    try:
        return urlsplit(url).netloc.lower().removeprefix("www.")
    except ValueError:
        return ""


def archived_url(url: str) -> str | None:
    """The address that a snapshot in the Wayback Machine was taken of."""
    found = re.match(r"https?://[^/]+/web/\d{8,14}[a-z_*]{0,3}/(https?:/+)?(.+)", url)
    return found and f"{(found[1] or 'http:').rstrip('/')}//{found[2]}"


def same_address(one: str, other: str) -> bool:
    """Whether two spellings differ only in escapes, fragment, scheme, "www." or a last slash."""
    return _bare(one) == _bare(other)


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet."""
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return False
    if isinstance(ip, ipaddress.IPv6Address):
        # These forms carry an IPv4 address, which is where the packets go.
        if ip in _NAT64 or ip in _IPV4_COMPATIBLE:
            return is_public(str(ipaddress.IPv4Address(ip.packed[-4:])))
        if inner := ip.ipv4_mapped or ip.sixtofour:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def article_url(wiki: str, title: str) -> str:
    return f"{wiki}/wiki/{quote(title.replace(' ', '_'), safe=':,()!*;@$/~' + chr(39))}"


def article_title(url: str, wikipedia: str | None = None) -> str | None:
    """The title in an address on the English Wikipedia or on this mirror, or else on any wiki."""
    sites = ("en.wikipedia.org", "en.m.wikipedia.org", site_of(wikipedia or url))
    if not site_of(url) or site_of(url) not in sites:
        return None
    return unquote(urlsplit(url).path.partition("/wiki/")[2]).replace("_", " ") or None


def _bare(url: str) -> str:
    rest = unquote(url.strip().partition("#")[0]).rpartition("://")[2]
    host, _, path = rest.partition("/")
    return f"{host.lower().removeprefix('www.')}/{path.rstrip('/')}"


def numbered(url: str) -> tuple[str, int]:
    """An address without its page number and ending, and that number."""
    parts = urlsplit(url)
    rest = f"{parts.path}?{parts.query}".rstrip("?")
    number = 1
    if found := PAGE_NUMBER.search(rest):
        rest, number = rest[: found.start()] + rest[found.end() :], int(found[1])
    rest = re.sub(r"(?:/index)?\.[a-z]{3,5}$", "", rest).replace("&", "?").rstrip("/")
    return parts.netloc + rest, number
