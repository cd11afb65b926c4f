"""Tell whether someone found on Wikipedia is already stored, perhaps by name alone."""

from dataclasses import replace

from crawler.addresses import article_title
from crawler.corpus.database import Database
from crawler.corpus.identity import born_alike
from crawler.corpus.pages import pages_of
from crawler.corpus.people import add_person, find_person, people_named, save_person
from crawler.people import Person, name_key
from crawler.web.resolver import Resolution


def save_identity(
    db: Database, identity: Resolution, wikipedia: str, known: Person | None
) -> Person:
    """Store the person, joined to a stored one only on evidence that they are the same.

    `known` is whom the same query led to before.
    """
    aliases = (*identity.person.aliases, *_names(identity))
    person = replace(identity.person, aliases=aliases)
    stored = find_person(db, person.wikidata_id) if person.wikidata_id else None
    if stored is None and known and not (known.wikidata_id or person.wikidata_id):
        stored = known
    if stored is None:
        named = {
            one.id: one for name in (person.name, *person.aliases) for one in people_named(db, name)
        }
        same = [
            one
            for one in named.values()
            if not (one.wikidata_id and person.wikidata_id)
            and _is_same(db, one, identity, wikipedia)
        ]
        stored = same[0] if len(same) == 1 else None
    if stored:
        return save_person(db, replace(person, id=stored.id))
    # An id-less namesake could not be named at all if this person took the very same name.
    namesakes = [one for one in people_named(db, person.name) if one.wikidata_id is None]
    if namesakes and identity.titles:
        person = replace(person, name=identity.titles[0], aliases=(person.name, *person.aliases))
    return add_person(db, person)


def _names(identity: Resolution) -> list[str]:
    return list(filter(None, [*identity.titles, identity.given]))


def _is_same(db: Database, stored: Person, identity: Resolution, wikipedia: str) -> bool:
    urls = (page.url for page in pages_of(db, stored, kept_only=False) if page.biography)
    articles = {name_key(title) for url in urls if (title := article_title(url, wikipedia))}
    if not articles.isdisjoint(map(name_key, identity.titles)):
        return True
    if (alike := born_alike(db, stored, identity.person.born)) is not None:
        return alike
    return not articles and name_key(stored.name) in map(name_key, _names(identity))
