"""Keep and fetch a language model's answers."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from lexicon.prompt import Answer, Code
from profiler.database import Database


class KeptAnswer(NamedTuple):
    answer: Answer
    #: What the server called the model, which may be more exact than the user's name for it.
    served_by: str


def kept_answer(db: Database, request: str, people: Iterable[int]) -> KeptAnswer | None:
    """Whoever it was asked for, these people get a copy, so that it outlasts `forget`."""
    rows = db.query("SELECT person_id, codes, served_by FROM answers WHERE request = ?", [request])
    if not rows:
        return None
    try:
        answer = {int(key): Code.of(code) for key, code in json.loads(rows[0]["codes"]).items()}
    except (ValueError, LookupError, AttributeError):
        raise db.damaged() from None
    kept = KeptAnswer(answer, rows[0]["served_by"])
    if lacking := set(people) - {row["person_id"] for row in rows}:
        keep_answer(db, request, lacking, kept)
    return kept


def keep_answer(db: Database, request: str, people: Iterable[int], kept: KeptAnswer) -> None:
    codes = json.dumps({number: str(code) for number, code in kept.answer.items()})
    with db.transaction():
        # Another process may have forgotten the person while their text was being read.
        db.conn.executemany(
            """INSERT OR IGNORE INTO answers (person_id, request, served_by, codes)
               SELECT id, ?, ?, ? FROM people WHERE id = ?""",
            [(request, kept.served_by, codes, person) for person in people],
        )
