"""Traits in the database, each linked to the items that support it."""

import sqlite3

from byline.core.profile import StoredTraits, Trait


def read(db: sqlite3.Connection, person: str) -> StoredTraits:
    row = db.execute("SELECT id, history_digest, model FROM profiles WHERE person = ?", (person,)).fetchone()
    if not row:
        return StoredTraits()
    profile, history_digest, model = row
    rows = db.execute("SELECT id, facet, text FROM traits WHERE profile = ? ORDER BY id", (profile,))
    return StoredTraits(tuple(Trait(facet, text, _evidence(db, id)) for id, facet, text in rows), history_digest, model)


def replace(db: sqlite3.Connection, person: str, stored: StoredTraits) -> None:
    db.execute("DELETE FROM profiles WHERE person = ?", (person,))
    insert = "INSERT INTO profiles (person, history_digest, model) VALUES (?, ?, ?)"
    profile = db.execute(insert, (person, stored.history_digest, stored.model)).lastrowid
    for trait in stored.traits:
        insert = "INSERT INTO traits (profile, facet, text) VALUES (?, ?, ?)"
        id = db.execute(insert, (profile, trait.facet, trait.text)).lastrowid
        db.executemany("INSERT INTO evidence VALUES (?, ?)", [(id, item) for item in trait.evidence])


def _evidence(db: sqlite3.Connection, trait: int) -> tuple[str, ...]:
    return tuple(item for (item,) in db.execute("SELECT item FROM evidence WHERE trait = ? ORDER BY rowid", (trait,)))
