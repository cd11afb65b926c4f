"""The SQLite file that holds a user's work.

Importing sqlite-utils can take longer than showing a stored profile, so reading goes straight
to `sqlite3`, and sqlite-utils is loaded by the first write.
"""

import os
import re
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePath
from types import TracebackType
from typing import TYPE_CHECKING, Any, ClassVar, Self

from crawler.errors import UserError

if TYPE_CHECKING:
    import sqlite_utils

BUSY_SECONDS = 60

_ADVICE = {
    "NOTADB": "is not a database. Choose another file with --db.",
    "CORRUPT": "is damaged. Restore a copy, or try sqlite3's .recover command.",
    "CANTOPEN": "cannot be opened. Check that its folder exists and that you may write there.",
    "READONLY": "is read-only, so nothing was saved. Copy it to a folder that you may write to.",
    "FULL": "cannot grow, as the disk is full. Nothing was lost: free some space and run again.",
    "IOERR": "could not be read or written. Check the disk's free space and run again.",
    "BUSY": f"was held by another program for {BUSY_SECONDS} seconds. Run again when it ends.",
}


def database_path(path: str | Path | None) -> Path:
    return Path(path or os.environ.get("PROFILER_DB") or "profiles.db").expanduser()


def file_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a Windows network drive's server goes into the path."""
    return re.sub(r"^file://(?!/)", "file:////", path.as_uri())


class Database:
    """An open, up-to-date database: `path`, else ``$PROFILER_DB``, else ``profiles.db``.

    As a context manager it closes the file, and turns SQLite's failures into `UserError`.
    """

    #: Each set of migrations is a folder of SQL files, applied in the order of their names.
    migration_sets: ClassVar[Mapping[str, Path]] = {"corpus": Path(__file__).parent / "migrations"}

    def __init__(self, path: str | Path | None = None, *, create: bool = False) -> None:
        self.path = database_path(path)
        if not create and not self.path.exists():
            raise UserError(
                f"There is no database at {self.path}. Start one with `profiler crawl` or "
                "`profiler import`, or name yours with --db."
            )
        try:
            self.conn = sqlite3.connect(self._uri(), uri=True, timeout=BUSY_SECONDS)
            self.conn.execute("PRAGMA foreign_keys = ON")
            self.conn.execute("PRAGMA synchronous = NORMAL")
            if self._is_behind():
                self._migrate()
        except sqlite3.Error as error:
            raise self._explained(error) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()
        if isinstance(error, sqlite3.Error):
            raise self._explained(error) from None

    def close(self) -> None:
        self.conn.close()

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[sqlite3.Row]:
        try:
            cursor = self.conn.execute(sql, parameters)
            cursor.row_factory = sqlite3.Row
            return cursor.fetchall()
        except sqlite3.Error as error:
            raise self._explained(error) from None

    def damaged(self) -> UserError:
        """For a stored value that cannot be what was written."""
        return UserError(f"{self.path} {_ADVICE['CORRUPT']}")

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """For a block that unpacks stored values, and can fail only if they are damaged."""
        try:
            yield
        except (ValueError, TypeError, zlib.error):
            raise self.damaged() from None

    def table(self, name: str) -> "sqlite_utils.db.Table":
        return self._utils.table(name)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's writes or none. An inner block joins the outer one."""
        if self.conn.in_transaction:
            yield
            return
        # A deferred transaction that reads first would fail at once under another writer.
        self.conn.execute("BEGIN IMMEDIATE")
        with self.conn:
            yield

    @cached_property
    def _utils(self) -> "sqlite_utils.Database":
        import sqlite_utils

        return sqlite_utils.Database(self.conn, execute_plugins=False)

    def _uri(self) -> str:
        # WAL needs to make files beside the database, unless told that nobody can change it.
        frozen = (
            self.path.exists()
            and not os.access(self.path.resolve().parent, os.W_OK)
            and not Path(f"{self.path}-wal").exists()
        )
        return file_uri(self.path.resolve()) + ("?mode=ro&immutable=1" if frozen else "")

    def _scripts(self) -> Iterable[tuple[str, Path]]:
        for group, folder in self.migration_sets.items():
            yield from ((group, script) for script in sorted(folder.glob("*.sql")))

    def _is_behind(self) -> bool:
        tables = {name for (name,) in self.conn.execute("SELECT name FROM sqlite_master")}
        if not tables:
            return True
        applied = set()
        if "_sqlite_migrations" in tables:
            applied = set(self.conn.execute("SELECT migration_set, name FROM _sqlite_migrations"))
        applied = {step for step in applied if step[0] in self.migration_sets}
        if not applied:
            raise UserError(f"{self.path} is another program's database. Choose a file with --db.")
        known = {(group, script.stem) for group, script in self._scripts()}
        if applied - known:
            raise UserError(f"{self.path} was written by a newer adjectival. Upgrade to open it.")
        return applied != known

    def _migrate(self) -> None:
        from sqlite_utils import Migrations

        self.conn.execute("PRAGMA journal_mode = WAL")
        with self.transaction():
            for group, script in self._scripts():
                step = Migrations(group)
                sql = script.read_text(encoding="utf-8")
                step(name=script.stem)(lambda db, sql=sql: db.executescript(sql))
                step.apply(self._utils)

    def _explained(self, error: sqlite3.Error) -> Exception:
        # These complaints about a stored text have no code of their own.
        if str(error).startswith(("Could not decode to UTF-8", "malformed JSON")):
            return self.damaged()
        code = getattr(error, "sqlite_errorname", "SQLITE_").split("_")[1]
        return UserError(f"{self.path} {_ADVICE[code]}") if code in _ADVICE else error
