"""People with their histories and traits, a row each, as a cluster writes them to Parquet."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from byline.core.history import History
from byline.core.item import Item
from byline.core.person import Person
from byline.core.profile import Profile, Trait, Version
from byline.core.report import AddReport
from byline.library import items, people, profiles
from byline.library.roster import Roster


def row_of(person: Person, history: Iterable[Item], profile: Profile, model: str, error: str | None) -> dict[str, Any]:
    return {
        "person": person.id,
        "name": person.name,
        "traits": [
            {"facet": t.facet, "text": t.text, "evidence": list(t.evidence), "former": t.former} for t in profile.traits
        ],
        "habits": json.dumps(asdict(profile.habits)),
        "history": json.dumps([asdict(item) for item in history]),
        "model": model,
        "error": error,
    }


def take_in(db: sqlite3.Connection, rows: Iterable[Mapping[str, Any]], report: AddReport) -> None:
    """A row's `person` is an exact id. Its items are counted, as any file's are."""
    for row in rows:
        id = Roster(db, "").owner(row["person"])
        if row["name"] != id:
            db.execute("UPDATE people SET name = ? WHERE id = ? AND name = id", (row["name"], id))
            people.learn(db, id, row["name"])
        stored: dict[str, Item] = {}
        for item in (Item(**fields) for fields in json.loads(row["history"])):
            # Its id in the cluster's own passing library may have gained a suffix there.
            item_id, known = items.store(db, replace(item, id=item.id.partition("~")[0]), id)
            db.execute("INSERT OR IGNORE INTO authorships VALUES (?, ?, NULL)", (id, item_id))
            stored[item.id] = replace(item, id=item_id)
            report.added += known is None
            report.merged += known is not None
        people.touch(db, [id])
        if row.get("traits"):
            traits = (
                Trait(t["facet"], t["text"], tuple(stored[i].id for i in t["evidence"]), former=t["former"])
                for t in row["traits"]
            )
            history = History(stored.values())
            profiles.save(db, id, Version(tuple(traits), history.digest, row["model"], b"".join(history.marks)))
