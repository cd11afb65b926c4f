"""Politeness and safety, against loopback servers that misbehave."""

import datetime
import gzip
import io
import socket
import ssl
import sys
import threading
import time
from email.utils import formatdate
from ipaddress import ip_address
from itertools import pairwise

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from crawler.crawl import crawl
from crawler.web import download, settings
from crawler.web.contact import known_contact, user_agent
from crawler.web.middlewares import admission
from crawler.web.plan import Plan
from crawler.web.retry_after import retry_after
from profiler.cli import questions
from tests import standin
from tests.standin import LOVELACE, LOVELACE_RETOLD, Reply, Site, redirect, web_page

RETOLD = web_page("Ada Lovelace", LOVELACE_RETOLD)


def visit(*urls, **choices):
    return crawl(None, ["Ada Lovelace"], urls, **choices)[0]


def gaps(site, path=""):
    times = [seen.time for seen in site.seen if seen.path.startswith(path)]
    return [later - earlier for earlier, later in pairwise(times)]


def test_the_user_agent_names_the_tool_and_its_operator(ada, wiki, monkeypatch):
    monkeypatch.setenv("PROFILER_CONTACT", "lab@example.org")
    visit()
    (agent,) = {seen.headers["User-Agent"] for seen in wiki.seen}
    assert agent.startswith("adjectival/")
    assert "lab@example.org" in agent


def test_a_contact_cannot_break_out_of_its_header():
    assert user_agent("a@example.org\r\nCookie: é").endswith("a@example.org Cookie: ?)")


def test_the_contact_is_asked_for_once_at_a_terminal(wiki, monkeypatch, capsys):
    monkeypatch.setattr(questions, "at_terminal", lambda: True)
    monkeypatch.setattr(sys, "stdin", io.StringIO("me\nlab@example.org\n"))
    assert questions.with_contact(Plan.of(None, ["A"])).contact is None
    assert questions.with_contact(Plan.of(None, ["A"], web=True)).contact == "lab@example.org"
    assert known_contact() == Plan.of(None, ["A"]).contact == "lab@example.org"
    assert capsys.readouterr().out == ""


def test_a_crawl_of_a_mirror_follows_no_links_to_the_web_unless_told_to(wiki):
    assert not Plan.of(None, ["A"]).follows_links
    assert Plan.of(None, ["A"], web=True).follows_links


@pytest.mark.parametrize(
    ("robots", "fetched"),
    [
        (Reply("User-agent: *\nDisallow: /life"), False),
        (Reply("\ufeffUser-agent: adjectival\nDisallow: /\n\nUser-agent: *\nAllow: /"), False),
        (Reply("User-agent: *\nDisallow: /\nAllow: /life$"), True),
        (Reply("User-agent: *\nDisallow: /", 403), True),
        (Reply(status=500), False),
        (redirect("/rules"), False),
        (standin.cut_off, False),
    ],
)
def test_robots_txt_is_read_by_rfc_9309(site, robots, fetched):
    site.serve("/robots.txt", robots)
    site.serve("/rules", "User-agent: *\nDisallow: /")
    outcome = visit(site.serve("/life", RETOLD))
    assert ("/life" in site.paths, outcome.kept) == (fetched, fetched)


def test_robots_txt_also_governs_where_a_redirect_leads(site):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /life")
    outcome = visit(site.serve("/moved", redirect(site.serve("/life", RETOLD))))
    assert site.paths == ["/moved"]
    assert "robots.txt" in outcome.notes[0]


def test_crawl_delay_spaces_requests_and_shards_share_it(site):
    site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 0.15")
    shard = (Plan.of(None, ["Ada Lovelace"]).queries[0].shard(2), 2)
    visit(*(site.serve(f"/life{letter}", RETOLD) for letter in "ab"), shard=shard)
    assert sum(gaps(site)) > 0.5


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_obeyed(site, status):
    busy = Reply(status=status, headers={"Retry-After": "1"})
    assert visit(site.serve("/life", [busy, Reply(RETOLD)])).kept == 1
    assert gaps(site, "/life")[0] >= 1


def test_a_site_that_asks_for_a_long_wait_is_left_for_the_next_crawl(ada, site):
    url = site.serve("/life", [Reply(status=429, headers={"Retry-After": "3600"}), Reply(RETOLD)])
    assert "asks to wait" in visit(url).notes[0]
    assert site.paths == ["/life"]
    assert visit().kept == 2


def test_retry_after_may_be_a_date_or_nonsense():
    assert 98 < retry_after(formatdate(time.time() + 100, usegmt=True)) <= 100
    assert retry_after("soon") is retry_after("-5") is None


def test_wikipedia_and_wikidata_share_one_budget(wiki, site, monkeypatch):
    monkeypatch.setenv("PROFILER_WIKIDATA_URL", site.url)
    names = [f"Person {letter}" for letter in "ABCDEF"]
    for number, name in enumerate(names, 1):
        wiki.person(name, f"Q{number}0", [f"{name} was a placeholder."])
    site.routes = wiki.routes
    started = time.monotonic()
    crawl(None, names)
    times = [seen.time for seen in wiki.seen + site.seen]
    assert len(times) == 14
    assert max(times) - started > 13 / 20
    assert sum(gaps(site, "/wiki/Special:EntityData")) > 5 * 60 / 200 - 0.1


def test_a_slow_site_does_not_hold_up_a_fast_one(site):
    released = threading.Event()
    with Site() as slow:
        slow.serve("/life?", lambda _: Reply(RETOLD, 200 if released.wait(10) else 404))
        site.serve("/life?", lambda _: (len(site.paths) == 12 and released.set()) or Reply(RETOLD))
        urls = [f"{one.url}/life?{number}" for one in (slow, site) for number in range(12)]
        assert visit(*urls).fetched == 24


@pytest.mark.parametrize(
    ("reply", "note"),
    [
        (redirect("/life"), "redirects too often"),
        (redirect("file:///absent"), "not a web page"),
        (standin.endless, "larger than 10 MB"),
        (
            Reply(gzip.compress(b" " * 11 * 2**20), headers={"Content-Encoding": "gzip"}),
            "too large",
        ),
        (Reply(b"not compressed", headers={"Content-Encoding": "gzip"}), "garbled"),
        (standin.cut_off, "cut off"),
        (standin.trickle, "took too long"),
        (Reply("%PDF-1.4", headers={"Content-Type": "application/pdf"}), "not a web page"),
        (Reply(status=403), "403"),
    ],
)
def test_a_misbehaving_page_costs_only_itself(ada, site, monkeypatch, reply, note):
    if reply is standin.trickle:
        monkeypatch.setattr(settings, "DOWNLOAD_TIMEOUT", 1)
    outcome = visit(site.serve("/life", reply), delay=0)
    assert (outcome.kept, outcome.dropped) == (1, 0)
    assert note in outcome.notes[0]


def test_a_dropped_connection_is_tried_again(site):
    assert visit(site.serve("/life", [standin.cut_off, Reply(RETOLD)])).kept == 1


@pytest.mark.parametrize(
    ("real", "declared", "ending"),
    [
        ("cp1252", "iso-8859-1", "She wasn’t naïve."),
        ("utf-8", "iso-8859-1", "She wasn’t naïve."),
        ("utf-8", "no-such", "She wasn’t naïve."),
        ("cp1252", "utf-8", "She wasn\ufffdt na\ufffdve."),
    ],
)
def test_a_page_is_read_in_the_charset_that_is_served(site, stored, real, declared, ending):
    html = web_page("Ada Lovelace", [*LOVELACE_RETOLD, "She wasn’t naïve."])
    headers = {"Content-Type": f"text/html; charset={declared}"}
    url = site.serve("/life", Reply(html.encode(real), headers=headers))
    visit(url)
    assert stored()[url].text.endswith(ending)


def test_neither_a_redirect_nor_a_link_reaches_a_port_that_the_user_did_not_name(wiki, site):
    with Site() as private:
        secret = private.serve("/life", RETOLD)
        links = {secret: "Biography", secret.replace("127.0.0.1", "localhost"): "Obituary"}
        wiki.person("Ada Lovelace", "Q7259", LOVELACE, more=standin.external_links(links))
        outcome = visit(site.serve("/moved", redirect(secret)))
        assert private.seen == []
    assert ["private address" in note for note in outcome.notes] == [True] * 3


def test_a_name_that_resolves_to_a_private_address_is_refused_at_the_socket(
    wiki, site, monkeypatch
):
    # As if "localhost" were any other name, so that only the socket's own check stands guard.
    monkeypatch.setattr(admission, "is_loopback", lambda host: host == "127.0.0.1")
    with Site() as private:
        secret = private.serve("/life", RETOLD).replace("127.0.0.1", "localhost")
        outcome = visit(site.serve("/moved", redirect(secret)), contact="lab@example.org")
        assert private.seen == []
    assert "private address" in outcome.notes[0]
    with pytest.raises(download.PrivateAddressError):
        download.public_socket((socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 1)))


def test_without_a_contact_only_loopback_is_asked(site, monkeypatch):
    monkeypatch.setattr(admission, "is_loopback", lambda host: False)
    outcome = visit(site.serve("/life", RETOLD))
    assert site.seen == []
    assert "PROFILER_CONTACT" in outcome.problem


@pytest.mark.parametrize("trusted", [False, True])
def test_a_certificate_is_checked_against_the_systems_store(tmp_path, monkeypatch, trusted):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    now = datetime.datetime.now(datetime.UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + datetime.timedelta(1))
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False
        )
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    (tmp_path / "site.pem").write_bytes(private + certificate.public_bytes(pem))
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "site.pem"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "site.pem")
    with Site(tls=context) as site:
        site.person("Ada Lovelace", "Q7259", LOVELACE)
        outcome = visit(wikipedia=site.url, wikidata=site.url)
    if trusted:
        assert outcome.kept == 1
    else:
        assert site.seen == []
        assert "could not be verified (self-signed certificate)" in outcome.problem
        assert "trust store" in outcome.problem
