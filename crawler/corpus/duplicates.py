"""Find the mirrors and near-duplicates among one person's pages."""

import re
from collections import Counter, OrderedDict
from collections.abc import Iterable

from crawler.corpus.database import Database
from crawler.people import Person

#: A page is a copy when this share of its phrases stand in pages that rank above it.
COPIED_SHARE = 0.2

# The words after a common word sample a text's phrases evenly, whatever is added around them
# (Theobald, Siddharth & Paepcke 2008, "SpotSigs").
_PHRASE = re.compile(r" (?:the|of|and|in|to|a|was|is) (?=([a-z]+(?:[^a-z]{1,12}[a-z]+){3}))")
_FEWEST_PHRASES = 5
# A mirror adds its own navigation, so it would outrank the article by length alone.
_WIKIPEDIA_WEIGHT = 1.5
_REMEMBERED_TEXTS = 512

_remembered: OrderedDict[str, frozenset[int]] = OrderedDict()


def phrases(text: str) -> frozenset[int]:
    """A sample of a text's phrases, or its whole self where it is too short to sample."""
    plain = " ".join(text.lower().split())
    found = frozenset(map(hash, _PHRASE.findall(plain)))
    return found if len(found) >= _FEWEST_PHRASES else frozenset([hash(plain)])


def originals(ranked: Iterable[tuple[int, frozenset[int]]]) -> dict[int, int]:
    """For each page that is a copy, the earlier page that it owes most to."""
    owners: dict[int, int] = {}
    copies = {}
    for page, own in ranked:
        shared = owners.keys() & own
        if len(shared) >= COPIED_SHARE * len(own):
            debts = Counter(owners[phrase] for phrase in shared)
            most = max(debts.values())
            copies[page] = next(owner for owner in owners.values() if debts[owner] == most)
        else:
            owners.update(dict.fromkeys(own - shared, page))
    return copies


def mark_duplicates(db: Database, person: Person) -> None:
    """Set `duplicate_of` on all of a person's pages, from their texts and addresses alone."""
    rows = db.query(
        """
        SELECT id, text_hash, duplicate_of, biography OR decision IS 'keep' AS wanted
        FROM pages WHERE person_id = ?
        ORDER BY words * iif(source LIKE '%wikipedia.org', ?, 1) DESC, url
        """,
        [person.id, _WIKIPEDIA_WEIGHT],
    )
    wanted = [row for row in rows if row["wanted"]]
    copies = {}
    if len(wanted) > 1:
        copies = originals((row["id"], _phrases(db, row["id"], row["text_hash"])) for row in wanted)
    db.conn.executemany(
        "UPDATE pages SET duplicate_of = ? WHERE id = ?",
        [
            (copies.get(row["id"]), row["id"])
            for row in rows
            if copies.get(row["id"]) != row["duplicate_of"]
        ],
    )


def _phrases(db: Database, page_id: int, text_hash: str) -> frozenset[int]:
    found = _remembered.pop(text_hash, None)
    if found is None:
        found = phrases(db.query("SELECT text FROM pages WHERE id = ?", [page_id])[0]["text"])
    _remembered[text_hash] = found
    if len(_remembered) > _REMEMBERED_TEXTS:
        _remembered.popitem(last=False)
    return found
