"""The accuracy of verdicts, extraction and duplicates: ``python -m benchmarks.page_accuracy``."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from statistics import fmean
from tempfile import TemporaryDirectory

from bs4 import BeautifulSoup
from scipy.stats import binomtest

from benchmarks.harness import SHARED
from crawler.corpus.database import Database
from crawler.corpus.pages import Page, pages_of, save_page
from crawler.corpus.people import save_person
from crawler.extraction import page_from_html
from crawler.extraction.verdicts import by_rule, judge, signals_of, weigh
from crawler.extraction.verdicts.signals import has_biography_meta
from crawler.people import Person, name_key
from training.verdicts import Example, examples, fit, undecided, variations


def held_out_verdicts(pages: list[Example], asked: list[Example]) -> list[bool]:
    """Each page's verdict, from weights that were fitted without any page of its site."""
    training = undecided(pages)
    weights = {
        site: fit([row for row in training if row[0].site != site])
        for site in {page.site for page in asked}
    }
    return [
        (
            by_rule(page.document, page.person)
            or weigh(signals_of(page.document, page.person), weights[page.site])
        ).biography
        for page in asked
    ]


def precision_and_recall(pages: list[Example], verdicts: list[bool]) -> tuple[float, float]:
    right = sum(page.biography and verdict for page, verdict in zip(pages, verdicts, strict=True))
    return right / sum(verdicts), right / sum(page.biography for page in pages)


def extraction_f1(extract: Callable[[bytes, str], str]) -> float:
    """F1 of the mean precision and mean recall of word 4-grams."""
    gold = json.loads((SHARED / "extraction" / "gold.json").read_text(encoding="utf-8"))
    precisions, recalls = [], []
    for file, truth in gold.items():
        html = gzip.decompress((SHARED / "extraction" / file).read_bytes())
        found, wanted = _grams(extract(html, truth["url"])), _grams(truth["text"])
        precisions.append((found & wanted).total() / max(found.total(), 1))
        recalls.append((found & wanted).total() / wanted.total())
    precision, recall = fmean(precisions), fmean(recalls)
    return 2 * precision * recall / (precision + recall)


def our_text(html: bytes, url: str) -> str:
    return page_from_html(html, url, None).text


def _every_paragraph(html: bytes, url: str) -> str:
    return "\n".join(found.get_text() for found in BeautifulSoup(html, "lxml").find_all("p"))


def _grams(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def _verdict_rows(pages: list[Example]) -> Iterator[tuple[str, list[Example], list[bool]]]:
    yield "Sites held out", pages, held_out_verdicts(pages, pages)
    others = [page for page in pages if page.site != "wikipedia"]
    yield "Without Wikipedia", others, held_out_verdicts(pages, others)
    unplaced = [replace(page, document=replace(page.document, url="page")) for page in pages]
    yield "Without addresses", unplaced, held_out_verdicts(pages, unplaced)
    varied = list(variations(pages))
    yield (
        "Articles without categories, and their openings",
        varied,
        held_out_verdicts(pages, varied),
    )
    yield "The paper's filter", pages, [has_biography_meta(page.document) for page in pages]
    yield "Keeping every page", pages, [True] * len(pages)


def _share(count: int, total: int) -> str:
    interval = binomtest(count, total).proportion_ci(method="wilson")
    return f"{count / total:.3f} ({interval.low:.2f} to {interval.high:.2f})"


def _wrong_names(pages: list[Example]) -> str:
    """Ask each biography about every subject whose first or last name differs from its own."""

    def ends(person: Person) -> list[str]:
        words = name_key(person.name).removesuffix(" jr").split()
        return [words[0], words[-1]]

    people = {page.person for page in pages if page.person}
    kept = [
        judge(page.document, person).biography
        for page in pages
        for person in people
        if page.biography and page.person and ends(page.person) != ends(person)
    ]
    return f"{sum(kept)} of {len(kept):,}"


def _texts(file: str) -> dict[str, str]:
    with gzip.open(SHARED / "bios" / file) as lines:
        return {row["name"]: row["text"] for row in map(json.loads, lines)}


def _copies(pairs: list[tuple[str, str]]) -> str:
    """How many pairs are found to repeat each other, wholly and in part."""
    whole = partly = 0
    with TemporaryDirectory() as folder, Database(f"{folder}/pairs.db", create=True) as db:
        for pair in pairs:
            person = save_person(db, Person("Someone"))
            for number, text in enumerate(pair):
                save_page(db, person, Page(f"https://{number}.example", text, "wikipedia.org"))
            pages = pages_of(db, person)
            whole += len(pages) == 1
            partly += any(page.repeated for page in pages)
    return f"{whole} wholly and {partly} in part, of {len(pairs):,}"


def main() -> None:
    pages = examples()
    for name, asked, verdicts in _verdict_rows(pages):
        right = sum(page.biography and kept for page, kept in zip(asked, verdicts, strict=True))
        biographies = sum(page.biography for page in asked)
        print(
            f"{name}, {len(asked)} pages: precision {_share(right, sum(verdicts))}, "
            f"recall {_share(right, biographies)}"
        )
    print("Biographies kept under another subject's name:", _wrong_names(pages))
    print(f"Extraction F1: {extraction_f1(our_text):.3f}")
    print(f"Extraction F1 of every <p>: {extraction_f1(_every_paragraph):.3f}")
    bios, revisions = _texts("bios.jsonl.gz"), _texts("other_revisions.jsonl.gz")
    print("Revisions marked as copies:", _copies([(bios[k], revisions[k]) for k in revisions]))
    print("Different people marked:", _copies(list(combinations(list(bios.values())[::30], 2))))


if __name__ == "__main__":
    main()
