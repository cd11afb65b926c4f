"""Tell whether someone found on Wikipedia is already stored, perhaps by name alone."""

from dataclasses import replace

from crawler.addresses import article_url
from crawler.corpus.database import Database
from crawler.corpus.identity import Trace, same_people
from crawler.corpus.people import people_named, save_person
from crawler.people import Person, without_qualifier
from crawler.web.resolver import Resolution


def save_identity(
    db: Database, identity: Resolution, wikipedia: str, known: Person | None
) -> Person:
    """Store the person, joined to a stored one only on evidence that they are the same.

    `known` is whom the same query led to before.
    """
    aliases = (*identity.person.aliases, *_names(identity))
    person = replace(identity.person, aliases=aliases)
    if known and not (known.wikidata_id or person.wikidata_id):
        return save_person(db, replace(person, id=known.id))
    articles = [Trace(article_url(wikipedia, title)) for title in identity.titles]
    # A title like "John Smith (explorer)" shows that others have the name.
    shared = not identity.given and any(
        title != without_qualifier(title) for title in identity.titles
    )
    same = same_people(db, person, articles, shared=shared)
    if len(same) == 1:
        return save_person(db, replace(person, id=same[0].id))
    # An id-less namesake is easier to name if this person does not take the very same name.
    namesakes = [one for one in people_named(db, person.name) if one.wikidata_id is None]
    if namesakes and identity.titles:
        person = replace(person, name=identity.titles[0], aliases=(person.name, *person.aliases))
    return save_person(db, person)


def _names(identity: Resolution) -> list[str]:
    return list(filter(None, [*identity.titles, identity.given]))
