"""The SQLite file: opening it, bringing it up to date, transactions, and scrubbing it."""

import contextlib
import re
import sqlite3
import threading
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from filelock import FileLock

from byline.core.errors import LibraryError

APPLICATION_ID = 0x42594C4E  # "BYLN"
_WAIT_SECONDS = 600  # A writer may be queued behind the import of a million records.


class Database:
    """Writers take turns on one connection, and readers never wait for them. With no path, it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._idle_readers: list[sqlite3.Connection] = []
        with self._explained(OSError):
            if path and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self._writer = self._connect()
            try:
                self._migrate()
                self._writer.executescript("PRAGMA foreign_keys = ON; PRAGMA cache_size = -64000")
                self.scrub()
            except BaseException:
                self._writer.close()
                raise

    @contextlib.contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        with (
            self._explained(),
            self._writing() if write or not self._path else self._reading() as connection,
            connection,
        ):
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    def scrub(self) -> None:
        """Rewrite the file and empty its journal, if forgotten text may be in either. A kill only puts this off."""
        with self._lock, self._explained():
            if owed := self._writer.execute("SELECT max(id) FROM scrubs_owed").fetchone()[0]:
                self._writer.execute("VACUUM")
                if self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    raise LibraryError("Forgotten text is still in the journal, which another program holds. Close it.")
                self._writer.execute("DELETE FROM scrubs_owed WHERE id <= ?", (owed,))

    def close(self) -> None:
        with self._lock:
            while self._idle_readers:
                self._idle_readers.pop().close()
            self._writer.close()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._path or ":memory:", _WAIT_SECONDS, isolation_level=None, check_same_thread=False)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            yield self._writer

    @contextlib.contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            reader = self._idle_readers.pop()
        except IndexError:
            reader = self._connect()
        try:
            yield reader
        finally:
            self._idle_readers.append(reader)

    def _migrate(self) -> None:
        """The format version is the number of the last migration applied."""
        migrations = sorted((resources.files(__package__) / "migrations").iterdir(), key=lambda file: file.name)
        if self._version(len(migrations)) == len(migrations):
            return
        with FileLock(f"{self._path}.lock", mode=0o600) if self._path else contextlib.nullcontext():
            self._writer.execute("PRAGMA journal_mode = WAL")
            done = self._version(len(migrations))
            for number, migration in enumerate(migrations[done:], done + 1):
                self._writer.executescript(
                    f"BEGIN IMMEDIATE; {migration.read_text(encoding='utf-8')}\n"
                    f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number}; COMMIT"
                )

    def _version(self, newest: int) -> int:
        version, application, tables = self._writer.execute(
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
    def _explained(self, also: type[Exception] = sqlite3.DatabaseError) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, also) as error:
            remedy = (
                " If the disk is full, make room and try again."
                if re.search("is full|I/O|No space", str(error))
                else ""
            )
            raise LibraryError(f"The library at {self._path} cannot be used: {error}.{remedy}") from error
