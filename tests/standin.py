"""A loopback stand-in for Wikimedia and other sites. The pages that it writes are synthetic."""

import json
import threading
import time
import zlib
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

#: What Wikipedia and Wikidata forbid, and the one exception. SearXNG forbids its queries too.
ROBOTS = """User-agent: *
Disallow: /w/
Disallow: /api/
Disallow: /sparql
Disallow: /wiki/Special:
Allow: /wiki/Special:EntityData/*.
Disallow: /*?*q=*
"""
#: Wikimedia's answer to a User-Agent that it does not accept.
BAD_AGENT = "Set a user-agent that says who you are, and keep to the robot policy."

LOVELACE = [
    "Ada Lovelace (10 December 1815 – 27 November 1852) was an English mathematician. She was "
    "born in London, the daughter of Lord Byron, and her mother had her educated in the sciences.",
    "She married William King in 1835, and they had three children. In 1843 she wrote the notes "
    "on the Analytical Engine, and friends found her imaginative and bold. She died in 1852.",
]
#: The same life in other words.
LOVELACE_RETOLD = [
    "Ada Lovelace was a writer on computing, born in 1815. Her father left when she was a baby, "
    "and she grew up among tutors. As a girl she studied flight, and in 1833 she met Babbage.",
    "After her marriage in 1835 she returned to mathematics, and worked under De Morgan from 1840. "
    "He thought her original and restless. Her death came in 1852, and she was buried at Hucknall.",
]


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    path: str
    headers: dict
    time: float


class Site:
    """A server on a free port. A route is a `Reply`, a list of them in turn, or a function.

    A function gets the request's handler, and returns a `Reply` or answers by itself.
    """

    def __init__(self, tls=None):
        self.routes = {"/robots.txt": Reply(ROBOTS, headers={"Content-Type": "text/plain"})}
        self.seen = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def environment(self):
        return {f"PROFILER_{name}_URL": self.url for name in ("WIKIPEDIA", "WIKIDATA")}

    @property
    def paths(self):
        """What was asked for, other than robots.txt."""
        return [seen.path for seen in self.seen if seen.path != "/robots.txt"]

    def serve(self, path, reply):
        self.routes[path] = Reply(reply) if isinstance(reply, str | bytes) else reply
        return self.url + quote(path, safe="/?=&(),:")

    def article(self, title, html):
        return self.serve(f"/wiki/{title.replace(' ', '_')}", html)

    def entity(self, wikidata_id, body):
        self.serve(f"/wiki/Special:EntityData/{wikidata_id}.json", body)

    def person(self, name, wikidata_id, paragraphs, *, title=None, more="", **facts):
        """Serve an article and its entity, and return the article's address."""
        title = title or name
        self.entity(wikidata_id, entity(wikidata_id, name, title, **facts))
        return self.article(title, article(title, paragraphs, wikidata_id, more=more))


def article(title, paragraphs, wikidata_id=None, *, categories=(), more=""):
    settings = {"wgPageName": title.replace(" ", "_"), "wgRevisionId": 1001}
    settings |= {"wgCategories": list(categories), "wgWikibaseItemId": wikidata_id}
    return (
        f"<html><head><title>{escape(title)} - Wikipedia</title>"
        f"<script>RLCONF={json.dumps(settings, separators=(',', ':'))};</script></head>"
        f'<body><h1 id="firstHeading">{escape(title)}</h1><div id="mw-content-text">'
        f'<div class="mw-parser-output">{_paragraphs(paragraphs)}{more}</div></div></body></html>'
    )


def disambiguation(name, entries):
    items = "".join(
        f'<li><a href="/wiki/{quote(title.replace(" ", "_"))}">{title}</a>, {about}</li>'
        for title, about in entries.items()
    )
    return article(name, [f"{name} may refer to:"], more=f"<ul>{items}</ul>")


def external_links(links):
    items = "".join(
        f'<li><a class="external text" href="{url}">{words}</a></li>'
        for url, words in links.items()
    )
    return f"<h2>External links</h2><ul>{items}</ul>"


def wikisource_entry(title, paragraphs, wikidata_id=None):
    """An entry as Wikisource sets it. It carries its own item, and not its subject's."""
    settings = {"wgPageName": title.replace(" ", "_"), "wgWikibaseItemId": wikidata_id}
    settings["wgCategories"] = ["DNB biographies", "Headers applying DefaultSort key", "PD-old"]
    number = '<span class="pagenum ws-pagenum" id="17">[17]</span>'
    first, *rest = paragraphs
    return (
        f"<html><head><title>{escape(title)} - Wikisource, the free online library</title>"
        f"<script>RLCONF={json.dumps(settings, separators=(',', ':'))};</script></head>"
        f'<body><h1 id="firstHeading">{escape(title)}</h1><div id="mw-content-text">'
        '<div class="mw-parser-output"><div class="ws-header wst-header ws-noexport">'
        "<p>See also this life on Wikipedia, and the disclaimer of the transcribers.</p></div>"
        f'<div class="prp-pages-output">{number}{first}{_paragraphs(rest)}</div>'
        '<div class="licenseContainer"><p>This work is in the public domain.</p></div>'
        "</div></div></body></html>"
    )


def citation(title, url, archive, *, dead):
    """A footnote as Wikipedia's citation templates write it, for a live or a dead link."""
    copy = f'<a href="{archive}">Archived</a> from the original'
    if dead:
        url, copy = archive, f'Archived from <a href="{url}">the original</a>'
    return (
        '<ol class="references"><li><cite class="citation news">'
        f'<a class="external text" href="{url}">"{title}"</a>. {copy} on 1 May 2010.'
        "</cite></li></ol>"
    )


def web_page(title, paragraphs, *, head="", more=""):
    return (
        f"<html><head><title>{title}</title>{head}</head><body><nav><a href='/'>Home</a></nav>"
        f"<article><h1>{title}</h1>{_paragraphs(paragraphs)}</article>{more}</body></html>"
    )


def entity(wikidata_id, label, title, *, born=None, aliases=(), sitelinks=None, **claims):
    """`claims` are properties with lists of values. The entity is a human unless P31 says not."""
    values = {"P31": [{"id": "Q5"}]} | claims
    if born:
        values["P569"] = [{"time": f"{born:+05}-01-01T00:00:00Z", "precision": 9}]
    data = {
        "id": wikidata_id,
        "labels": {"en": {"value": label}},
        "aliases": {"en": [{"value": alias} for alias in aliases]},
        "sitelinks": ({"enwiki": {"title": title}} if title else {}) | (sitelinks or {}),
        "claims": {prop: [_claim(one) for one in listed] for prop, listed in values.items()},
    }
    return json.dumps({"entities": {wikidata_id: data}})


def qualified(value, **qualifiers):
    """A claim's value with items as its qualifiers."""
    return value, qualifiers


def _claim(value):
    value, qualifiers = value if isinstance(value, tuple) else (value, {})
    snaks = {prop: [{"datavalue": {"value": {"id": item}}}] for prop, item in qualifiers.items()}
    return {"rank": "normal", "mainsnak": {"datavalue": {"value": value}}, "qualifiers": snaks}


def redirect(url, status=302):
    return Reply(status=status, headers={"Location": url})


def endless(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
    while True:
        handler.wfile.write(b"<p>" + b"x" * 2**16)


def trickle(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
    while True:
        handler.wfile.write(b" ")
        time.sleep(0.05)


def cut_off(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 5000\r\n\r\n<html><p>Half")
    handler.close_connection = True


def _paragraphs(paragraphs):
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """The crawler hangs up on endless replies."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site, path = self.server.site, unquote(self.path)
        site.seen.append(Seen(path, dict(self.headers), time.monotonic()))
        reply = site.routes.get(path) or site.routes.get(path.partition("?")[0] + "?")
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        reply = reply(self) if callable(reply) else reply or Reply("No such page.", 404)
        if reply:
            self._send(reply)

    def do_CONNECT(self):
        """As a proxy, it refuses a tunnel with whatever is served at the host's name."""
        self.close_connection = True
        self.do_GET()

    def _send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        status, etag = reply.status, f'"{zlib.crc32(body)}"'
        if status == 200 and self.headers["If-None-Match"] == etag:
            status, body = 304, b""
        self.send_response(status)
        defaults = {"Content-Type": "text/html", "Content-Length": len(body), "ETag": etag}
        for name, value in (defaults | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
