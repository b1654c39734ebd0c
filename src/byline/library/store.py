"""All that the rest of Byline asks of the library. Each method is one transaction."""

import functools
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import TextIO

from byline.core.errors import LibraryError, NotFoundError
from byline.core.feedback import SavedDraft, Verdict
from byline.core.history import History
from byline.core.item import Item
from byline.core.person import Person
from byline.core.profile import Corrections, Version
from byline.core.progress import Progress, silent
from byline.core.report import AddReport, Forgotten
from byline.core.turns import turn_at
from byline.library import drafts, forgetting, items, mending, people, profiles
from byline.library.database import Database
from byline.library.intake import take_in
from byline.sources import Source

_HISTORIES_IN_MEMORY = 256
_COUNTED = (("*", "people"), ("*", "items"), ("DISTINCT person", "profiles"))


class Library:
    def __init__(self, path: Path | None) -> None:
        self._database = Database(path)
        self._reading = self._database.transaction
        self._writing = functools.partial(self._database.transaction, write=True)
        self._history = functools.lru_cache(_HISTORIES_IN_MEMORY)(self._read_history)

    def add(self, sources: Iterable[Source], owner: str | None = None, progress: Progress = silent) -> AddReport:
        """All or nothing. Each item is linked to its authors, and to `owner`, whose id is exact."""
        with self._writing() as db:
            return take_in(db, sources, owner, progress)

    def export(self, file: TextIO) -> None:
        from byline.library import archive

        with self._reading() as db:
            file.writelines(archive.lines(db))

    def people(self, search: str = "", limit: int | None = None, offset: int = 0) -> list[Person]:
        with self._reading() as db:
            return people.listed(db, search, limit, offset)

    def find(self, id_or_name: str) -> Person:
        with self._reading() as db:
            return people.find(db, id_or_name)

    def with_id(self, id: str) -> Person | None:
        with self._reading() as db:
            return people.with_id(db, id)

    def identifiers(self, person: str) -> list[str]:
        with self._reading() as db:
            return people.identifiers_of(db, person)

    def merge(self, kept: str, others: Iterable[str]) -> Person:
        with self._writing() as db:
            person = people.find(db, kept)
            for other in dict.fromkeys([people.find(db, other) for other in others]):
                mending.merge(db, person, other)
            return people.find(db, person.id)

    def split(self, who: str, moved: Collection[str], spelling: str | None) -> Person:
        with self._writing() as db:
            return people.find(db, mending.split(db, people.find(db, who), moved, spelling))

    def forget(self, who: str | None, item: str | None, draft: str | None) -> Forgotten:
        with self._writing() as db:
            person = None if who is None else people.find(db, who).id
            if draft is not None:
                forgotten = forgetting.draft(db, draft)
            else:
                forgotten = forgetting.person(db, person or "") if item is None else forgetting.item(db, item, person)
            db.execute("INSERT INTO scrubs_owed DEFAULT VALUES")
        self._history.cache_clear()
        self._database.scrub()
        return forgotten

    def history(self, person: str) -> History:
        with self._reading() as db:
            revision = db.execute("SELECT revision FROM people WHERE id = ?", (person,)).fetchone()
        with turn_at(self, person):
            return self._history(person, revision)

    def items(self, ids: Iterable[str]) -> list[Item]:
        with self._reading() as db:
            return [item for id in ids if (item := items.with_id(db, id))]

    def bylines(self) -> list[tuple[Item, list[str]]]:
        """Every item, with the ids of its authors in order."""
        with self._reading() as db:
            return items.bylines(db)

    def recall(self, kind: str, item: Item) -> bytes | None:
        with self._reading() as db:
            row = db.execute("SELECT value FROM derived WHERE item = ? AND kind = ?", (item.id, kind)).fetchone()
        return row[0] if row else None

    def remember(self, kind: str, item: Item, value: bytes) -> None:
        with self._writing() as db:
            db.execute("INSERT OR REPLACE INTO derived SELECT id, ?, ? FROM items WHERE id = ?", (kind, value, item.id))

    def newest(self, person: str) -> tuple[Version, Corrections]:
        with self._reading() as db:
            return profiles.newest(db, person), profiles.corrections(db, person)

    def versions(self, person: str) -> list[Version]:
        with self._reading() as db:
            return profiles.versions(db, person)

    def save(self, person: str, version: Version) -> None:
        with self._writing() as db:
            profiles.save(db, person, version)

    def correct(self, person: str, change: Callable[[Corrections], Corrections]) -> None:
        with self._writing() as db:
            profiles.replace_corrections(db, people.find(db, person).id, change(profiles.corrections(db, person)))

    def save_draft(self, draft: SavedDraft) -> bool:
        with self._writing() as db:
            if is_kept := drafts.may_be_kept(db, draft):
                drafts.save(db, draft)
            return is_kept

    def draft(self, id: str) -> SavedDraft:
        with self._reading() as db:
            return drafts.with_id(db, id)

    def drafts(self, person: str | None, limit: int | None, offset: int) -> list[SavedDraft]:
        with self._reading() as db:
            return list(drafts.listed(db, person, limit, offset))

    def lessons(self, team: Sequence[str], task: str) -> list[SavedDraft]:
        with self._reading() as db:
            return drafts.lessons(db, team, task)

    def judge(self, id: str, verdict: Verdict, final: str) -> SavedDraft:
        with self._writing() as db:
            return drafts.judge(db, id, verdict, final)

    def tasks(self) -> dict[str, str]:
        """The user's own, as they declared them."""
        with self._reading() as db:
            return dict(db.execute("SELECT name, declaration FROM tasks ORDER BY name"))

    def save_task(self, name: str, declaration: str) -> None:
        with self._writing() as db:
            db.execute("INSERT OR REPLACE INTO tasks VALUES (?, ?)", (name, declaration))

    def remove_task(self, name: str) -> None:
        with self._writing() as db:
            if not db.execute("DELETE FROM tasks WHERE name = ?", (name,)).rowcount:
                raise NotFoundError(f"You have no task {name!r} of your own.")

    def checked_state(self) -> str:
        with self._reading() as db:
            if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise LibraryError(f"The library is damaged ({verdict}). Add an export of it to a new one.")
            sizes = (f"(SELECT count({what}) FROM {table})" for what, table in _COUNTED)
            state = db.execute(f"SELECT user_version, {', '.join(sizes)} FROM pragma_user_version").fetchone()
        return "format {}, {:,} people, {:,} items, {:,} profiles".format(*state)

    def close(self) -> None:
        self._database.close()

    def _read_history(self, person: str, revision: object) -> History:
        """`revision` is only the cache's key."""
        with self._reading() as db:
            return History(items.history(db, person))
