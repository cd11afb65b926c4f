"""The person whom a web page is about, as far as the page itself says."""

import re

from crawler.extraction.document import Document
from crawler.extraction.verdicts.cues import cues
from crawler.extraction.verdicts.namesakes import life_years
from crawler.extraction.verdicts.naming import subject_of
from crawler.people import Person, name_key, without_qualifier

_OPENING_CHARACTERS = 1500


def person_of(document: Document, name: str | None) -> Person | None:
    """`name` outranks the page's title. An article's titles are its subject's aliases."""
    born, died = life_years(document)
    if (wiki := document.wiki) and name_key(wiki.title):
        titles = (without_qualifier(wiki.title), wiki.title)
        if not name:
            # Without an id, only the whole title tells one John Smith from another.
            title = titles[0] if wiki.wikidata_id else wiki.title
            return Person(title, wiki.wikidata_id, titles, born=born, died=died)
        if name_key(name) in map(name_key, titles):
            return Person(name, wiki.wikidata_id, born=born, died=died)
    name = name or _titled(document)
    return Person(name, born=born) if name and name_key(name) else None


def _titled(document: Document) -> str | None:
    """The name in the title, if the text treats it as a person's and not as a place or a site."""
    honorifics = cues("names")["honorifics"]
    words = (subject_of(document) or "").split()
    # "Vice President" goes, and a King who has that surname keeps it.
    ranks = [at for at, word in enumerate(words[:-2] or words[:1]) if name_key(word) in honorifics]
    words = words[max(ranks, default=-1) + 1 :]
    title = name_key(document.head.title or document.head.heading).split()
    if len(words) < 2 or not set(name_key(words[-1]).split()) <= set(title):
        return None
    name = " ".join(word.title() if word.isupper() and len(word) > 3 else word for word in words)
    if f"{name_key(name)} jr " in f"{' '.join(title)} ":
        name += " Jr."
    whole = (
        rf"(?<!the )(?<!of )(?<!in )\b{re.escape(words[0])} (?:\S+ ){{0,3}}?{re.escape(words[-1])}"
    )
    return name if re.search(whole, document.text[:_OPENING_CHARACTERS], re.IGNORECASE) else None
