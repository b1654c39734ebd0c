"""Correct who is who: make two people one, or one person two."""

import sqlite3
from collections import Counter
from collections.abc import Collection

from byline.core import names
from byline.core.errors import InputError
from byline.core.item import Author
from byline.core.person import Person
from byline.core.text import counted
from byline.library import items, people

_OF_A_PERSON = ("authorships", "spellings", "identifiers", "corrections", "draft_people")


def merge(db: sqlite3.Connection, kept: Person, other: Person) -> None:
    if kept.id == other.id:
        raise InputError(f"{kept.id} cannot be merged with themselves.")
    # Where both have an item, the row that knows its place on the byline stays.
    theirs = "SELECT item FROM authorships WHERE person = ?"
    db.execute(
        f"DELETE FROM authorships WHERE person = ? AND place IS NULL AND item IN ({theirs})", (kept.id, other.id)
    )
    for table in _OF_A_PERSON:
        db.execute(f"UPDATE OR IGNORE {table} SET person = ? WHERE person = ?", (kept.id, other.id))
    db.execute(
        "UPDATE people SET habits = coalesce(habits, (SELECT habits FROM people WHERE id = ?)) WHERE id = ?",
        (other.id, kept.id),
    )
    db.execute("DELETE FROM people WHERE id = ?", (other.id,))
    people.touch(db, [kept.id])


def split(db: sqlite3.Connection, person: Person, moved: Collection[str], spelling: str | None) -> str:
    """The items named, and those signed with `spelling`, go to a new person, whose id is returned."""
    signed = _signatures(db, person)
    if stray := set(moved) - signed.keys():
        raise InputError(f"{person.name} has no item {min(stray)!r}. See `byline history {person.id}`.")
    leaving = {*moved, *(id for id, a in signed.items() if spelling and names.parse(a.name) == names.parse(spelling))}
    if not 0 < len(leaving) < len(signed):
        counts = Counter(author.name for author in signed.values())
        listing = "".join(f"\n  {name} ({counted(count, 'item')})" for name, count in counts.most_common(15))
        raise InputError(f"Name some of the items, but not all, with --item or --spelling. They are signed:{listing}")
    other = people.create(db, person.id, person.name)
    for table in ("spellings", "profiles"):
        db.execute(f"DELETE FROM {table} WHERE person = ?", (person.id,))
    db.executemany(
        "UPDATE authorships SET person = ? WHERE person = ? AND item = ?", [(other, person.id, id) for id in leaving]
    )
    left, stayed = ([a for id, a in signed.items() if (id in leaving) == side] for side in (True, False))
    for identifier in {id for a in left for id in a.identifiers} - {id for a in stayed for id in a.identifiers}:
        db.execute(
            "UPDATE identifiers SET person = ? WHERE person = ? AND identifier = ?", (other, person.id, identifier)
        )
    for id, authors in ((other, left), (person.id, stayed)):
        if spellings := [author.name for author in authors if author.name and author.name != person.id]:
            fullest = max(spellings, key=lambda name: names.parse(name).fullness)
            db.execute("UPDATE people SET name = ? WHERE id = ? AND name != id", (fullest, id))
            for name in {fullest, *(name for name in spellings if not names.parse(name).fits(names.parse(fullest)))}:
                people.learn(db, id, name)
    people.touch(db, [person.id, other])
    return other


def _signatures(db: sqlite3.Connection, person: Person) -> dict[str, Author]:
    """How each of their items names them."""
    places = dict(db.execute("SELECT item, place FROM authorships WHERE person = ?", (person.id,)))
    return {
        item.id: Author(person.name) if places[item.id] is None else item.authors[places[item.id]]
        for item in items.history(db, person.id)
    }
