"""Open other databases without changing a byte of them."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from crawler.corpus.database import Database, file_uri
from crawler.errors import UserError


class Snapshot(Database):
    """A database as it stood when opened. An older one is brought up to date in a copy."""

    def __init__(self, path: Path, migration_sets: Mapping[str, Path]) -> None:
        if not path.is_file():
            raise UserError(f"{path}: no such database. Check the name and the folder.")
        vars(self)["migration_sets"] = migration_sets
        super().__init__(path)
        self.conn.execute("BEGIN")

    def _uri(self) -> str:
        # Even a reader leaves WAL files behind, unless it is told that nobody is writing.
        in_use = Path(f"{self.path.resolve()}-wal").exists()
        return f"{file_uri(self.path.resolve())}?mode=ro&immutable={int(not in_use)}"

    def _migrate(self) -> None:
        with closing(self.conn) as original:
            self.conn = sqlite3.connect("")
            original.backup(self.conn)
        super()._migrate()


@contextmanager
def open_snapshots(paths: Iterable[str | Path], kind: type[Database]) -> Iterator[list[Snapshot]]:
    """Open databases of the same `kind` as the one that they will be merged into."""
    with ExitStack() as stack:
        yield [
            stack.enter_context(closing(Snapshot(Path(path).expanduser(), kind.migration_sets)))
            for path in paths
        ]
