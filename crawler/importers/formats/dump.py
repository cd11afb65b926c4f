"""Read the biographies in a MediaWiki XML dump or export."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from crawler.addresses import article_url, site_of
from crawler.cleaning import clean
from crawler.cleaning.marks import tidy
from crawler.corpus.pages import Page, known_licence
from crawler.errors import UserError
from crawler.files.dates import stated_date
from crawler.files.opening import file_name, open_bytes
from crawler.importers.formats import wikitext
from crawler.importers.formats.elements import read_elements
from crawler.importers.texts import NOT_A_BIOGRAPHY, OTHER_PERSON, Text, supplied
from crawler.people import Person, name_key, without_qualifier

_CATEGORY = re.compile(r"\[\[\s*[Cc]ategory\s*:\s*([^\[\]|\n]+)")
_YEAR = re.compile(r"(\d{1,4})( BCE?)? (birth|death)s")
_LIFE = re.compile(
    r"(?:\d{1,4}s?|\d\d?\w\w[- ](?:century|millennium))(?: BCE?)? (?:birth|death)s$"
    r"|(?:Possibly l|L)iving people$|Year of (?:birth|death) (?:missing|unknown|uncertain)"
)
_BIRTH = re.compile(r"\| *birth_?date *= *[^\s|}]|\{\{ *(?:[Pp]ersondata|[Ii]nfobox person)\b")
# These are born and die too, or take a person's categories for an event in that person's life.
_NOT_ONE_HUMAN = re.compile(
    r"Fictional |.*\b(?:duos|trios|[Cc]ouples|animal births|racehorse births|characters)$"
    r"|Individual (?:animals|dogs|cats|horses)"
)
_NOT_HUMAN_BOX = re.compile(
    r"\{\{ *(?i:infobox (?:[\w ]{0,20}character|animal|racehorse|thoroughbred|named horse)"
    r"|(?:disambig(?:uation)?|hndis|dab|given name|surname) *[|}])"
)
_NOT_A_NAME = re.compile(
    r"(?:Lists?|Murders?|Deaths?|Killing|Shooting|Disappearance|Assassination|Kidnapping"
    r"|Suicide|Execution|Early life|Presidency) of "
)
_LIFE_IN_LEAD = re.compile(r"[^(\n]{0,150}\([^()]*(?:\d{3,4}[^()]*[–—-]|born )[^()]*\d{3,4}")
_PRONOUN = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er)\b")
_DESCRIPTION = re.compile(r"\{\{[Ss]hort description\|([^{}|]{1,200})")


class Article(NamedTuple):
    title: str
    source: str
    #: The address of the wiki's main page.
    base: str
    revision: str
    timestamp: str

    @property
    def size(self) -> int:
        return len(self.source)


def read_records(path: Path, name: str | None) -> Iterator[Article | str]:
    """Each page's newest revision if it may be a biography, or else the reason that it is not."""
    base = ""
    page: dict[str, str] = {}
    revision: dict[str, str] = {}
    with open_bytes(path) as stream:
        for tags, _, text in read_elements(stream, path):
            match tags:
                case ("mediawiki", "page", "revision", field):
                    revision[field] = text
                case ("mediawiki", "page", "revision"):
                    if revision.get("timestamp", "") >= page.get("timestamp", ""):
                        page |= revision
                    revision = {}
                case ("mediawiki", "page", "title" | "ns" | "redirect" as field):
                    page[field] = text.strip()
                case ("mediawiki", "page"):
                    facts = (page.get(field, "") for field in ("id", "timestamp"))
                    article = Article(page.get("title", ""), page.get("text", ""), base, *facts)
                    yield _obstacle(page, article, name) or article
                    page = {}
                case ("mediawiki", "siteinfo", "base"):
                    base = text.strip()
                case (root, *_) if root != "mediawiki":
                    raise UserError(f"{path} is XML, but is not a MediaWiki dump or export.")


def _obstacle(page: dict[str, str], article: Article, name: str | None) -> str | None:
    """The quick tests, which spare most of a dump from being sent to a worker."""
    title, source = article.title, article.source
    if "redirect" in page or source[:30].lstrip().upper().startswith("#REDIRECT"):
        return "a redirect"
    # Dumps from before 2011 show the namespace only in the title.
    if page.get("ns", "1" if re.match(r"[\w ]+:\S", title) else "0") != "0" or not name_key(title):
        return "not an article"
    if name and name_key(name) not in (name_key(title), name_key(without_qualifier(title))):
        return OTHER_PERSON
    signs = ("births", "deaths", "iving people", "irth_date", "irthdate", "Year of ", "ersondata")
    plausible = "ategory:" not in source or any(sign in source for sign in (*signs, "box person"))
    return None if plausible and not _NOT_A_NAME.match(title) else NOT_A_BIOGRAPHY


def as_text(article: Article, path: Path, name: str | None) -> Text | str:
    source = wikitext.without_notes(article.source)
    categories = [found.strip().replace("_", " ") for found in _CATEGORY.findall(source)]
    stated = any(map(_LIFE.match, categories)) or _BIRTH.search(source)
    if (categories and not stated) or _is_not_human(source, categories):
        return NOT_A_BIOGRAPHY
    text, sections, *_ = clean(wikitext.blocks(source))
    # A wiki that has no categories leaves only the words to go by.
    if not stated and not (_LIFE_IN_LEAD.match(text[:400]) and _PRONOUN.search(text[:1000])):
        return NOT_A_BIOGRAPHY
    url, site = _address(article, path)
    page = Page(
        url,
        text,
        site,
        article.title,
        sections=sections,
        dated=stated_date(article.timestamp),
        revision=article.revision or None,
        licence=known_licence(site),
    )
    page = supplied(page, "a dump's article about a person")
    place = f"{path} ({article.title})"
    return Text(_person(article.title, source, categories), page, place, found=True)


def _is_not_human(source: str, categories: list[str]) -> bool:
    # People are also filed as the characters of plays and legends, but never without a life.
    lived = any(map(_LIFE.match, categories))
    kinds = [name for name in categories if not (lived and name.endswith("characters"))]
    return any(map(_NOT_ONE_HUMAN.match, kinds)) or bool(
        not lived and _NOT_HUMAN_BOX.search(source)
    )


def _person(title: str, source: str, categories: list[str]) -> Person:
    found = filter(None, map(_YEAR.fullmatch, categories))
    years = {year[3]: -int(year[1]) if year[2] else int(year[1]) for year in found}
    description = _DESCRIPTION.search(source)
    return Person(
        title,
        aliases=(without_qualifier(title),),
        description=tidy(description[1]) if description else None,
        born=years.get("birth"),
        died=years.get("death"),
    )


def _address(article: Article, path: Path) -> tuple[str, str]:
    if site := site_of(article.base):
        return article_url(f"{article.base.partition(':')[0]}://{site}", article.title), site
    return f"{file_name(path)}#{article.title}", file_name(path)
