"""The whole library as JSON Lines, and back. Embeddings and notes are left out, since they can be made again."""

import itertools
import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from byline.core.errors import InputError
from byline.core.feedback import SavedDraft
from byline.core.item import Author, Item
from byline.core.profile import Corrections, Version
from byline.core.report import AddReport
from byline.library import drafts, items, people, profiles, works
from byline.sources.file import File

FORMAT = 1


@dataclass(frozen=True, slots=True)
class _Person:
    id: str
    name: str
    spellings: list[tuple[str, str]]
    identifiers: list[str]
    items: list[tuple[str, int | None]]
    corrections: Corrections
    versions: list[Version]


_PERSON, _DRAFT = TypeAdapter(_Person), TypeAdapter(SavedDraft)


def lines(db: sqlite3.Connection) -> Iterator[str]:
    """Each record refers only to those before it. The last says that none is missing."""
    for record in itertools.chain([{"byline": "library", "format": FORMAT}], _records(db), [{"end": True}]):
        yield json.dumps(record, default=bytes.hex) + "\n"


def _records(db: sqlite3.Connection) -> Iterator[dict[str, Any]]:
    for item, (fingerprint,) in zip(
        items.every(db), db.execute("SELECT fingerprint FROM items ORDER BY rowid"), strict=True
    ):
        yield {"item": asdict(item), "fingerprint": fingerprint}
    for id, name, _ in ((p.id, p.name, p.items) for p in people.listed(db, "", None, 0)):
        spellings = db.execute("SELECT family, given FROM spellings WHERE person = ?", (id,)).fetchall()
        credits = db.execute("SELECT item, place FROM authorships WHERE person = ?", (id,)).fetchall()
        known = (people.identifiers_of(db, id), credits, profiles.corrections(db, id), profiles.versions(db, id))
        yield {"person": asdict(_Person(id, name, spellings, *known))}
    for draft in reversed(list(drafts.listed(db, None))):
        yield {"draft": asdict(draft)}
    for name, declaration in db.execute("SELECT name, declaration FROM tasks"):
        yield {"task": {"name": name, "declaration": declaration}}


class Restoration:
    """Into an empty library, or beside what one has. Its own profiles stay, and corrections are joined."""

    def __init__(self, db: sqlite3.Connection, report: AddReport) -> None:
        self._db, self._report = db, report
        self._items: dict[str, str] = {}
        self._places: dict[str, list[int | None]] = {}
        self._people: dict[str, str] = {}

    def run(self, file: File) -> None:
        number, record = 0, {}
        try:
            for number, line in enumerate(file.lines(), 1):  # noqa: B007
                if line.strip():
                    self._restore(record := json.loads(line))
        except InputError:
            raise
        except (
            ValueError,
            LookupError,
            AttributeError,
            RecursionError,
            TypeError,
            OSError,
            EOFError,
            sqlite3.IntegrityError,
            sqlite3.ProgrammingError,
        ) as error:
            raise InputError(f"{file.line(number)}: the export is damaged. Nothing was added.") from error
        if "end" not in record:
            raise InputError(f"{file.name} is cut short. Nothing was added.")

    def _restore(self, record: dict[str, Any]) -> None:
        if record.get("format", FORMAT) > FORMAT:
            raise InputError("This export is from a newer Byline. Upgrade Byline.")
        if "item" in record:
            fields = record["item"]
            self._item(Item(**fields | {"authors": [Author(**a) for a in fields["authors"]]}), record["fingerprint"])
        elif "person" in record:
            versions = [v | {"seen": bytes.fromhex(v["seen"])} for v in record["person"]["versions"]]
            self._person(_PERSON.validate_python(record["person"] | {"versions": versions}))
        elif "draft" in record:
            draft = _DRAFT.validate_python(record["draft"])
            by = tuple((self._people[id], role) for id, role in draft.by)
            drafts.save(self._db, replace(draft, by=by, evidence=self._ids(draft.evidence)))
        elif "task" in record:
            self._db.execute("INSERT OR IGNORE INTO tasks VALUES (:name, :declaration)", record["task"])

    def _item(self, item: Item, fingerprint: str) -> None:
        # Two items of one export are two works, whatever they look like.
        self._items[item.id], known = items.store(self._db, item, "", fingerprint, apart_from=self._places)
        self._places[self._items[item.id]] = works.places_of(item.authors, (known or item).authors)
        self._report.added += known is None
        self._report.merged += known is not None

    def _person(self, person: _Person) -> None:
        db, id = self._db, person.id
        theirs = people.identifiers_of(db, id)
        is_a_namesake = theirs and person.identifiers and set(theirs).isdisjoint(person.identifiers)
        if is_new := is_a_namesake or not people.with_id(db, id):
            id = people.create(db, id, person.name)
        self._people[person.id] = id
        db.executemany("INSERT OR IGNORE INTO spellings VALUES (?, ?, ?)", [(*name, id) for name in person.spellings])
        people.learn(db, id, "", person.identifiers)
        for item, place in ((self._items[item], place) for item, place in person.items):
            seat = None if place is None else self._places[item][place]
            db.execute("INSERT OR IGNORE INTO authorships VALUES (?, ?, ?)", (id, item, seat))
        people.touch(db, [id])
        own, other = profiles.corrections(db, id), person.corrections
        lists = (
            own.pins + other.pins,
            own.bans + other.bans,
            own.hidden + other.hidden,
            own.imported or other.imported,
        )
        profiles.replace_corrections(db, id, Corrections(*lists, own.habits if own.habits.items else other.habits))
        for version in person.versions if is_new or not profiles.newest(db, id).traits else ():
            traits = tuple(replace(trait, evidence=self._ids(trait.evidence)) for trait in version.traits)
            profiles.save(db, id, replace(version, traits=traits))

    def _ids(self, items: Iterable[str]) -> tuple[str, ...]:
        return tuple(self._items[id] for id in items)
