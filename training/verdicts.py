"""Fit the weights of the page verdict: ``python -m training.verdicts``."""

import csv
import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.harness import SHARED
from crawler.addresses import site_of
from crawler.extraction.document import Document, read_document
from crawler.extraction.markup import decode
from crawler.extraction.verdicts import WEIGHTS, by_rule, signals_of
from crawler.extraction.verdicts.naming import prose_of
from crawler.extraction.verdicts.signals import SIGNALS
from crawler.people import Person

# With so few pages, each weight is held to its expected sign and drawn towards its expected size.
PENALTY = 1.0
SHORT_CHARACTERS = 300


@dataclass(frozen=True)
class Example:
    file: str
    #: The publisher: news.bbc.co.uk and bbc.com are one.
    site: str
    document: Document
    person: Person | None
    #: Whether it is an English biography of the person, as a model labelled it.
    biography: bool


def examples() -> list[Example]:
    with (SHARED / "pages" / "index.csv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    return [
        Example(
            row["file"],
            _publisher(row["url"]),
            read_document(
                decode(gzip.decompress((SHARED / "pages" / row["file"]).read_bytes())), row["url"]
            ),
            Person(row["subject"]) if row["subject"] else None,
            row["kind"] == "biography" and row["language"] == "en",
        )
        for row in rows
    ]


def variations(pages: list[Example]) -> Iterator[Example]:
    """The same pages as other sites would have them, to stand for kinds that the set has few of.

    Without its categories, a Wikipedia article is like any encyclopedia's. Cut to its opening,
    without the dates, an encyclopedia's life is like the page that a publisher has for an author.
    """
    for page in pages:
        document = replace(page.document, wiki=None)
        if page.document.wiki and not page.document.wiki.disambiguation:
            yield replace(page, document=document)
        if page.site in ("wikipedia", "britannica"):
            text = re.sub(r" ?\([^()]*\)", "", prose_of(document, 10 * SHORT_CHARACTERS))
            opening = text[: text.find(". ", SHORT_CHARACTERS) + 1]
            yield replace(page, document=replace(document, text=opening or document.text))


def undecided(pages: list[Example]) -> list[tuple[Example, dict[str, float]]]:
    """The pages and variations that no rule settles, with their signals."""
    return [
        (page, signals_of(page.document, page.person))
        for page in [*pages, *variations(pages)]
        if by_rule(page.document, page.person) is None
    ]


def fit(pages: list[tuple[Example, dict[str, float]]]) -> dict[str, float]:
    X = np.array([[1, *(signals[name] for name in SIGNALS)] for _, signals in pages])
    y = np.array([page.biography for page, _ in pages], dtype=float)
    priors = np.array([0, *(prior for prior, _ in SIGNALS.values())])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = X @ weights
        away = (weights - priors) * (priors != 0)
        value = (np.logaddexp(0, scores) - y * scores).sum() + PENALTY / 2 * away @ away
        return value, X.T @ (expit(scores) - y) + PENALTY * away

    bounds = [(0 if prior > 0 else None, 0 if prior < 0 else None) for prior in priors]
    found = minimize(loss, priors.astype(float), jac=True, bounds=bounds).x
    return dict(zip(["intercept", *SIGNALS], map(float, found.round(2)), strict=True))


def _publisher(url: str) -> str:
    labels = site_of(url).split(".")
    return labels[-3] if labels[-2] in ("co", "com", "gov") and len(labels) > 2 else labels[-2]


if __name__ == "__main__":
    pages = undecided(examples())
    model = {"pages": len(pages), "weights": fit(pages)}
    WEIGHTS.write_text(json.dumps(model, indent=2) + "\n", encoding="utf-8")
