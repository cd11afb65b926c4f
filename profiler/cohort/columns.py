"""Give stored people the columns of a names file."""

from pathlib import Path

from crawler.corpus.people import set_attributes
from crawler.corpus.queries import read_names
from crawler.errors import UserError
from crawler.people import Person
from profiler.database import Database


def add_columns(db: Database, path: str | Path) -> tuple[list[Person], list[str]]:
    """The file's people, and a message for each row that is nobody in the database."""
    found: dict[Person, dict[str, str]] = {}
    problems = []
    for query in read_names(Path(path)):
        try:
            person = query.get(db)
        except UserError as error:
            problems.append(str(error))
            continue
        columns = found.setdefault(person, {})
        for column, value in query.attributes.items():
            columns[column] = columns.get(column) or value
            if value and value != columns[column]:
                raise UserError(f"{path} gives {person.name} two values of {column}. Keep one row.")
    if not found:
        raise UserError(f"Nobody in {path} is in the database. {problems[0]}")
    with db.transaction():
        for person, columns in found.items():
            set_attributes(db, person, columns)
    return list(found), problems
