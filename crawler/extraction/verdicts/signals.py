"""The signals that tell a biography from other pages about a person."""

import math
import re
from collections import Counter
from typing import TYPE_CHECKING
from urllib.parse import unquote

from crawler.extraction.cues import cues
from crawler.extraction.verdicts.definitions import Kind, kind_of
from crawler.extraction.verdicts.naming import Names, prose_of, titles
from crawler.people import name_key

if TYPE_CHECKING:
    from crawler.extraction.document import Document

#: Each signal, the weight that it is expected to have, and how a reason words it.
SIGNALS = {
    "bare_title": (+1, "its title is the name alone"),
    "biography_title": (+1, "its title calls it a biography"),
    "obituary_title": (+1, "its title calls it an obituary"),
    "biography_meta": (+1, "its meta tags say biography"),
    "biography_address": (+1, "its address suggests a biography"),
    "person_type": (+1, "its markup says that it describes a person"),
    "calling": (+1, "it gives the person's calling"),
    "profile": (+2, "it is titled for the person and opens on what they do"),
    "birth": (+1, "it gives a birth"),
    "stages": (+1, "it covers the stages of a life"),
    "years": (+1, "it spans many years"),
    "focus": (+1, "it keeps to the person"),
    "pronouns": (+1, "it tells of one man or woman"),
    "narrating": (+1, "it narrates the past"),
    "headline": (-1, "its title is a headline"),
    "other_title": (-1, "its title names another kind of page"),
    "other_address": (-1, "its address suggests news or a shop"),
    "other_type": (-1, "its markup says that it describes a thing"),
    "news_type": (-1, "its markup says news"),
    "impersonal": (-1, "it tells of things more than of a man or woman"),
    "reporting": (-1, "it reports speech and current events"),
    "speaker": (-1, "it speaks in the first or second person"),
    "trade": (-1, "it reads like a shop or a catalogue"),
    "fragments": (-1, "it is lists more than prose"),
}

_READ_CHARACTERS = 8000
_BIRTH = re.compile(r"\b(?:[Bb]orn\b|b\. )|\(1\d{3} ?[-–]")
_YEAR = re.compile(r"1\d{3}|20\d\d")


def has_biography_meta(document: "Document") -> bool:
    """The paper's filter."""
    meta = document.head.meta
    return "biograph" in f"{meta.get('description', '')} {meta.get('keywords', '')}".lower()


def measure(document: "Document", names: Names | None) -> dict[str, float]:
    """Every signal, from 0 to 1."""
    kind = kind_of(document, names)
    signals = _of_head(document, names, kind) | _of_text(document, names)
    signals |= {
        "calling": kind == "person",
        # An author's page is too short to show the stages of a life.
        "profile": kind == "person" and signals["bare_title"] and not signals["other_title"],
    }
    return {name: float(value) for name, value in signals.items()}


def _of_head(document: "Document", names: Names | None, kind: Kind | None) -> dict[str, float]:
    parts = [name_key(title) for title in titles(document)]
    words = set(" ".join(parts).split())
    title, address, types = cues("title"), cues("address"), cues("types")
    expected = title["biography"] | cues("names")["honorifics"] | cues("names")["suffixes"]
    extra = [
        sum(
            len(word) > 2 and word.isalpha() and word not in expected and word not in names.words
            for word in part.split()
        )
        for part in parts
        if names and not names.short.isdisjoint(part.split())
    ]
    # On an author's page, a part without the name is the site's: "Penguin Books".
    own = [part for part in parts if names and not names.short.isdisjoint(part.split())]
    own_words = set(" ".join(own).split()) if kind == "person" else words
    own_words = own_words - names.words if names else own_words
    is_named_after = own and not title["named"].isdisjoint(own[0].split())
    byline = names and any(names.whole.match(part.partition(" by ")[2]) for part in parts)
    url = document.head.canonical or ""
    url = url if "://" in url else document.url if "://" in document.url else ""
    path = set(re.findall(r"[a-z]+", unquote(url).lower().partition("://")[2].partition("/")[2]))
    kinds = document.head.types | {document.head.meta.get("og:type", "").lower()}
    return {
        "bare_title": min(extra, default=9) <= 1,
        "headline": min(min(extra, default=3), 6) / 6,
        "biography_title": bool(words & title["biography"]),
        "obituary_title": bool(words & title["obituary"]),
        "other_title": bool(own_words & title["other"] or is_named_after or byline),
        "biography_meta": has_biography_meta(document),
        "biography_address": bool(path & address["biography"]),
        "other_address": bool(path & address["other"]),
        "person_type": bool(kinds & types["person"]),
        "other_type": bool(kinds & types["other"]),
        "news_type": bool(kinds & types["news"]),
    }


def _of_text(document: "Document", names: Names | None) -> dict[str, float]:
    text = prose_of(document, _READ_CHARACTERS)
    counts = Counter(name_key(text).split())
    lists = cues("text")

    def share(words: frozenset[str], most: float) -> float:
        """The words' share of the text, where `most` and above count as 1."""
        return min(1, sum(counts[word] for word in words) / max(counts.total(), 1) / most)

    own = max(lists["he"], lists["she"], key=lambda words: share(words, 1))
    things, people = (sum(counts[word] for word in words) for words in (lists["it"], own))
    years = sum(bool(_YEAR.fullmatch(word)) for word in counts if len(word) == 4)
    stages = cues("stages").values()
    lines = document.text[:_READ_CHARACTERS].split("\n\n")
    fragments = sum(len(line) < 100 and not line.endswith(".") for line in lines)
    return {
        "birth": bool(_BIRTH.search(text, 0, 2000)),
        "stages": sum(not stage.isdisjoint(counts) for stage in stages) / len(stages),
        "years": min(1, math.log1p(years) / math.log(16)),
        "focus": share(own | (names.short if names else frozenset()), 0.06),
        "pronouns": share(own, 0.04),
        "impersonal": things / (things + people + 1),
        "narrating": share(lists["narrating"], 0.03),
        "reporting": share(lists["reporting"], 0.02),
        "speaker": share(lists["speaker"], 0.03),
        "trade": share(lists["trade"], 0.01),
        "fragments": fragments / len(lines),
    }
