"""All that the rest of Byline asks of the library."""

import functools
from collections.abc import Collection, Iterable
from pathlib import Path

from byline.core.errors import InputError
from byline.core.history import History
from byline.core.item import Item
from byline.core.person import Person
from byline.core.profile import StoredTraits
from byline.core.progress import Progress, silent
from byline.core.report import AddReport
from byline.library import items, mending, people, profiles
from byline.library.database import Database
from byline.library.intake import Intake
from byline.sources import Source

_HISTORIES_IN_MEMORY = 256


class Library:
    def __init__(self, path: Path | None) -> None:
        self._database = Database(path)
        self._history = functools.lru_cache(_HISTORIES_IN_MEMORY)(self._read_history)

    def add(self, sources: Iterable[Source], owner: str | None = None, progress: Progress = silent) -> AddReport:
        """All or nothing. Each item is linked to its authors, and to `owner`, whose id is exact."""
        report = AddReport()
        with self._database.transaction(write=True) as db:
            for source in sources:
                Intake(db, source, owner, report).run(progress)
            if report.skipped and not (report.added or report.merged):
                raise InputError(f"Nothing could be added. {report.skipped[0].where}: {report.skipped[0].why}.")
        return report

    def people(self, search: str = "", limit: int | None = None, offset: int = 0) -> list[Person]:
        with self._database.transaction() as db:
            return people.listed(db, search, limit, offset)

    def identifiers(self, person: str) -> list[str]:
        with self._database.transaction() as db:
            return people.identifiers_of(db, person)

    def merge(self, kept: str, others: Iterable[str]) -> Person:
        with self._database.transaction(write=True) as db:
            person = people.find(db, kept)
            for other in [people.find(db, other) for other in others]:
                mending.merge(db, person, other)
            return people.find(db, person.id)

    def split(self, who: str, moved: Collection[str], spelling: str | None) -> Person:
        with self._database.transaction(write=True) as db:
            return people.find(db, mending.split(db, people.find(db, who), moved, spelling))

    def find(self, id_or_name: str) -> Person:
        with self._database.transaction() as db:
            return people.find(db, id_or_name)

    def with_id(self, id: str) -> Person | None:
        with self._database.transaction() as db:
            return people.with_id(db, id)

    def history(self, person: str) -> History:
        with self._database.transaction() as db:
            revision = db.execute("SELECT revision FROM people WHERE id = ?", (person,)).fetchone()
        return self._history(person, revision)

    def bylines(self) -> list[tuple[Item, list[str]]]:
        """Every item, with the ids of its authors in order."""
        with self._database.transaction() as db:
            return items.bylines(db)

    def recall(self, kind: str, item: Item) -> bytes | None:
        with self._database.transaction() as db:
            row = db.execute("SELECT value FROM derived WHERE item = ? AND kind = ?", (item.id, kind)).fetchone()
        return row[0] if row else None

    def remember(self, kind: str, item: Item, value: bytes) -> None:
        with self._database.transaction(write=True) as db:
            db.execute("INSERT OR REPLACE INTO derived VALUES (?, ?, ?)", (item.id, kind, value))

    def traits(self, person: str) -> StoredTraits:
        with self._database.transaction() as db:
            return profiles.read(db, person)

    def save_traits(self, person: str, traits: StoredTraits) -> None:
        with self._database.transaction(write=True) as db:
            profiles.replace(db, person, traits)

    def close(self) -> None:
        self._database.close()

    def _read_history(self, person: str, revision: object) -> History:
        """`revision` is only the cache's key."""
        with self._database.transaction() as db:
            return History(items.history(db, person))
