"""All that the rest of Byline asks of the library."""

import functools
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from byline.core.errors import InputError
from byline.core.history import History
from byline.core.item import Author, Item
from byline.core.person import Person
from byline.core.profile import StoredTraits
from byline.core.report import AddReport, Skipped
from byline.library import items, people, profiles
from byline.library.database import Database

_HISTORIES_IN_MEMORY = 256


class Source(NamedTuple):
    name: str
    records: Iterable[Item | Skipped]


class Library:
    def __init__(self, path: Path | None) -> None:
        self._database = Database(path)
        self._history = functools.lru_cache(_HISTORIES_IN_MEMORY)(self._read_history)

    def add(self, sources: Iterable[Source], owner: str | None = None) -> AddReport:
        """All or nothing. Each item is linked to its authors, and to `owner`, whose id is exact."""
        report = AddReport()
        with self._database.transaction(write=True) as db:
            for source in sources:
                _add_source(db, source, owner, report)
        return report

    def people(self) -> list[Person]:
        with self._database.transaction() as db:
            return people.everyone(db)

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


def _add_source(db: sqlite3.Connection, source: Source, owner: str | None, report: AddReport) -> None:
    roster = people.Roster(db, source.name)
    credits: list[tuple[Author, str]] = []
    owned: list[str] = []
    authorless = 0
    for record in source.records:
        if isinstance(record, Skipped):
            report.skipped.append(record)
        elif owner is None and not record.authors:
            authorless += 1
            where = f"{source.name}: {record.id or record.title or record.text[:60]}"
            report.skipped.append(Skipped(where, "it names no author; say whose it is with --as"))
        else:
            id, known = items.store(db, record, owner)
            report.added += known is None
            report.merged += known is not None
            owned.append(id)
            credits += [(a, id) for a in record.authors if not (known and items.is_among(a, known.authors))]
    if authorless and not owned:
        raise InputError(f"No record of {source.name} names an author. Say whose they are with --as, or person=.")
    links = [(roster.owner(owner), id) for id in owned] if owner is not None else []
    person_of = roster.identify(dict.fromkeys(author for author, _ in credits))
    links += [(person_of[author], id) for author, id in credits]
    changed = {
        link[0] for link in links if db.execute("INSERT OR IGNORE INTO authorships VALUES (?, ?)", link).rowcount
    }
    db.executemany("UPDATE people SET revision = revision + 1 WHERE id = ?", [(person,) for person in changed])
