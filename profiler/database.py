"""The corpus's database, with the tables that analysis adds to it."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

import crawler.corpus.database


class Database(crawler.corpus.database.Database):
    migration_sets: ClassVar[Mapping[str, Path]] = {
        **crawler.corpus.database.Database.migration_sets,
        "analysis": Path(__file__).parent / "migrations",
    }
