"""Profiles in the database: every version of the traits, each linked to its evidence, and the corrections."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Literal

from byline.core.profile import Corrections, FieldHabits, Habits, Trait, Version

Action = Literal["pin", "ban", "hide", "import"]

_VERSIONS = "SELECT id, history_digest, model, seen, created FROM profiles WHERE person = ? ORDER BY id"


def versions(db: sqlite3.Connection, person: str) -> list[Version]:
    """Oldest first."""
    rows = enumerate(db.execute(_VERSIONS, (person,)), 1)
    return [replace(Version(_traits(db, row[0]), *row[1:]), number=number) for number, row in rows]


def newest(db: sqlite3.Connection, person: str) -> Version:
    row = db.execute(f"{_VERSIONS} DESC LIMIT 1", (person,)).fetchone()
    return Version(_traits(db, row[0]), *row[1:]) if row else Version()


def save(db: sqlite3.Connection, person: str, version: Version) -> None:
    """Traits that read the same make no new version. Those whose items were forgotten meanwhile are not kept."""
    cited = {id for trait in version.traits for id in trait.evidence}
    if not cited <= {id for (id,) in db.execute("SELECT item FROM authorships WHERE person = ?", (person,))}:
        return
    last = db.execute(f"{_VERSIONS} DESC LIMIT 1", (person,)).fetchone()
    if last and [trait.text for trait in _traits(db, last[0])] == [trait.text for trait in version.traits]:
        db.execute("DELETE FROM profiles WHERE id = ?", (last[0],))
    db.execute("UPDATE profiles SET seen = x'' WHERE person = ? AND seen != x''", (person,))
    insert = "INSERT INTO profiles (person, history_digest, model, seen) SELECT id, ?, ?, ? FROM people WHERE id = ?"
    values = (version.history_digest, version.model, version.seen, person)
    profile = db.execute(f"{insert} RETURNING id", values).fetchone()
    if profile and version.created:
        db.execute("UPDATE profiles SET created = ? WHERE id = ?", (version.created, profile[0]))
    for trait in version.traits if profile else ():
        insert = "INSERT INTO traits (profile, facet, text, former) VALUES (?, ?, ?, ?)"
        id = db.execute(insert, (profile[0], trait.facet, trait.text, trait.former)).lastrowid
        db.executemany("INSERT OR IGNORE INTO evidence VALUES (?, ?)", [(id, item) for item in trait.evidence])


def corrections(db: sqlite3.Connection, person: str) -> Corrections:
    rows = db.execute(
        "SELECT action, facet, text FROM corrections WHERE person = ? ORDER BY rowid", (person,)
    ).fetchall()
    (habits,) = db.execute("SELECT habits FROM people WHERE id = ?", (person,)).fetchone() or [None]
    return Corrections(
        tuple(Trait(facet, text, pinned=True) for action, facet, text in rows if action == "pin"),
        tuple(text for action, _, text in rows if action == "ban"),
        tuple(text for action, _, text in rows if action == "hide"),
        tuple(Trait(facet, text) for action, facet, text in rows if action == "import"),
        _habits(habits) if habits else Habits(),
    )


def replace_corrections(db: sqlite3.Connection, person: str, new: Corrections) -> None:
    db.execute("DELETE FROM corrections WHERE person = ?", (person,))
    groups: dict[Action, Iterable[Trait]] = {
        "pin": new.pins,
        "ban": (Trait("interests", text) for text in new.bans),
        "hide": (Trait("interests", text) for text in new.hidden),
        "import": new.imported,
    }
    rows = ((person, action, trait.facet, trait.text) for action, traits in groups.items() for trait in traits)
    db.executemany("INSERT OR IGNORE INTO corrections VALUES (?, ?, ?, ?)", rows)
    habits = json.dumps(asdict(new.habits)) if new.habits.items else None
    db.execute("UPDATE people SET habits = ? WHERE id = ?", (habits, person))


def _traits(db: sqlite3.Connection, profile: int) -> tuple[Trait, ...]:
    evidence = "SELECT json_group_array(item) FROM (SELECT item FROM evidence WHERE trait = traits.id ORDER BY rowid)"
    rows = db.execute(f"SELECT facet, text, ({evidence}), former FROM traits WHERE profile = ? ORDER BY id", (profile,))
    return tuple(Trait(facet, text, tuple(json.loads(ids)), former=bool(former)) for facet, text, ids, former in rows)


def _habits(stored: str) -> Habits:
    fields = json.loads(stored)
    title, text = FieldHabits(**fields["title"]), FieldHabits(**fields["text"])
    return Habits(fields["items"], title, text, fields["labels"], tuple(fields["phrases"]))
