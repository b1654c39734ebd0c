"""The SQLite file: opening it, bringing it up to date, and transactions."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from filelock import FileLock

from byline.core.errors import LibraryError

APPLICATION_ID = 0x42594C4E  # "BYLN"
_WAIT_SECONDS = 60


class Database:
    """One connection, which threads take in turn. With no path, it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._lock = threading.RLock()
        with self._explained():
            if path and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self._connection = sqlite3.connect(
                path or ":memory:", timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._migrate()
            except BaseException:
                self._connection.close()
                raise
            self._connection.executescript("PRAGMA foreign_keys = ON; PRAGMA cache_size = -64000")

    @contextlib.contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained(), self._connection as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _migrate(self) -> None:
        """The format version is the number of the last migration applied."""
        migrations = sorted((resources.files(__package__) / "migrations").iterdir(), key=lambda file: file.name)
        if self._version(len(migrations)) == len(migrations):
            return
        with FileLock(f"{self._path}.lock", mode=0o600) if self._path else contextlib.nullcontext():
            self._connection.execute("PRAGMA journal_mode = WAL")
            done = self._version(len(migrations))
            for number, migration in enumerate(migrations[done:], done + 1):
                self._connection.executescript(
                    f"BEGIN IMMEDIATE; {migration.read_text(encoding='utf-8')}\n"
                    f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number}; COMMIT"
                )

    def _version(self, newest: int) -> int:
        version, application, tables = self._connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if tables and application != APPLICATION_ID:
            raise LibraryError(f"{self._path} is not a Byline library. Set BYLINE_HOME to another folder.")
        if version > newest:
            raise LibraryError(
                f"{self._path} has format {version}, and this Byline reads up to {newest}. Upgrade Byline."
            )
        return int(version)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            raise LibraryError(f"The library at {self._path} cannot be used: {error}.") from error
