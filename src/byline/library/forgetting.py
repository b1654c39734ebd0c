"""Remove a person or an item, with all that was derived from them."""

import json
import sqlite3
from collections.abc import Iterable

from byline.core.errors import NotFoundError
from byline.core.item import Item
from byline.core.report import Forgotten
from byline.core.text import terms
from byline.library import drafts, items, people

_DRAFTS_BY = "SELECT draft FROM draft_people WHERE person = ?1"


def person(db: sqlite3.Connection, id: str) -> Forgotten:
    """A paper that a co-author also has stays theirs, with its byline as it was printed."""
    theirs = [item for (item,) in db.execute("SELECT item FROM authorships WHERE person = ?", (id,))]
    deleted_drafts = db.execute(f"DELETE FROM drafts WHERE id IN ({_DRAFTS_BY})", (id,)).rowcount
    db.execute("DELETE FROM people WHERE id = ?", (id,))
    return _without_orphans(db, theirs, deleted_drafts)


def item(db: sqlite3.Connection, id: str, person: str | None) -> Forgotten:
    """From one person's history or, with no one named, from everyone's."""
    work, holders = items.with_id(db, id), people.credited_with(db, id)
    if not work or (person and person not in holders):
        raise NotFoundError(f"{person or 'The library'} has no item {id!r}. `byline history PERSON` gives the ids.")
    return _without_orphans(db, [id], sum(_unlink(db, work, holder) for holder in ([person] if person else holders)))


def draft(db: sqlite3.Connection, id: str) -> Forgotten:
    db.execute("DELETE FROM drafts WHERE id = ?", (drafts.with_id(db, id).id,))
    return Forgotten(drafts=1)


def _unlink(db: sqlite3.Connection, work: Item, person: str) -> int:
    """What drew on it goes, and so does whatever has a word that only it had. Returns how many drafts that is."""
    db.execute("DELETE FROM authorships WHERE person = ? AND item = ?", (person, work.id))
    people.touch(db, [person])
    only_there = set(terms(_all_of(work))).difference(*(terms(_all_of(other)) for other in items.history(db, person)))

    def betraying(query: str) -> list[tuple[object]]:
        return [(key,) for key, text in db.execute(query, (person,)) if not only_there.isdisjoint(terms(text))]

    traits = "FROM traits WHERE profile IN (SELECT id FROM profiles WHERE person = ?1)"
    db.execute(f"DELETE FROM evidence WHERE item = ?2 AND trait IN (SELECT id {traits})", (person, work.id))
    db.execute(f"DELETE {traits} AND id NOT IN (SELECT trait FROM evidence WHERE trait = id)", (person,))
    db.executemany("DELETE FROM traits WHERE id = ?", betraying(f"SELECT id, text {traits}"))
    corrections = db.execute("SELECT rowid, text FROM corrections WHERE person = ?", (person,)).fetchall()
    # A correction is the person's own word, so it goes only if it was a statement of this very item's subject.
    said = set(terms(_all_of(work)))
    about_it = [(key,) for key, text in corrections if said >= (own := set(terms(text))) and own & only_there]
    db.executemany("DELETE FROM corrections WHERE rowid = ?", about_it)
    tainted = [
        (saved.id,)
        for saved in drafts.listed(db, person)
        if work.id in saved.evidence
        or not only_there.isdisjoint(
            terms(" ".join((saved.text, saved.final, *saved.alternatives, *_texts(saved.inputs.values()))))
        )
    ]
    db.executemany("DELETE FROM drafts WHERE id = ?", tainted)
    return len(tainted)


def _without_orphans(db: sqlite3.Connection, ids: list[str], deleted_drafts: int) -> Forgotten:
    listed = "SELECT value FROM json_each(?1)"
    orphans = f"{listed} WHERE value NOT IN (SELECT item FROM authorships WHERE item = value)"
    drew_on = f"DELETE FROM drafts WHERE id IN (SELECT draft FROM draft_items WHERE item IN ({orphans}))"
    deleted_drafts += db.execute(drew_on, (json.dumps(ids),)).rowcount
    deleted = db.execute(f"DELETE FROM items WHERE id IN ({orphans})", (json.dumps(ids),)).rowcount
    keepers = db.execute(f"SELECT DISTINCT person FROM authorships WHERE item IN ({listed})", (json.dumps(ids),))
    return Forgotten(deleted, deleted_drafts, len(ids) - deleted, tuple(sorted(id for (id,) in keepers)))


def _all_of(work: Item) -> str:
    return f"{work.writing} {work.context} {work.label or ''}"


def _texts(inputs: Iterable[object]) -> Iterable[str]:
    return (" ".join(value) if isinstance(value, list) else str(value) for value in inputs)
