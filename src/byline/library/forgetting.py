"""Remove a person or an item, with all that was derived from them."""

import json
import sqlite3
from dataclasses import replace

from byline.core.errors import NotFoundError
from byline.core.feedback import SavedDraft
from byline.core.item import Item
from byline.core.report import Forgotten
from byline.core.text import terms
from byline.library import drafts, items, people, profiles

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
    deleted_drafts = corrections = 0
    for holder in [person] if person else holders:
        db.execute("DELETE FROM authorships WHERE person = ? AND item = ?", (holder, id))
        people.touch(db, [holder])
        only_there = _terms_of(work).difference(*map(_terms_of, items.history(db, holder)))
        corrections += _clean_profile(db, holder, id, only_there)
        tainted = [(saved.id,) for saved in drafts.listed(db, holder) if _came_of(saved, work, only_there)]
        deleted_drafts += db.executemany("DELETE FROM drafts WHERE id = ?", tainted).rowcount
    return replace(_without_orphans(db, [id], deleted_drafts), corrections=corrections)


def draft(db: sqlite3.Connection, id: str) -> Forgotten:
    db.execute("DELETE FROM drafts WHERE id = ?", (drafts.with_id(db, id).id,))
    return Forgotten(drafts=1)


def _clean_profile(db: sqlite3.Connection, person: str, item: str, only_there: set[str]) -> int:
    """What rested on the item goes, and so does whatever has a word that only it had. Returns how many corrections."""

    def delete_betraying(table: str, column: str, theirs: str) -> int:
        rows = db.execute(f"SELECT rowid, {column} FROM {table} WHERE {theirs}", (person,))
        keys = [(key,) for key, text in rows if not only_there.isdisjoint(terms(text))]
        return db.executemany(f"DELETE FROM {table} WHERE rowid = ?", keys).rowcount

    theirs = "profile IN (SELECT id FROM profiles WHERE person = ?1)"
    db.execute(
        f"DELETE FROM evidence WHERE item = ?2 AND trait IN (SELECT id FROM traits WHERE {theirs})", (person, item)
    )
    db.execute(
        f"DELETE FROM traits WHERE {theirs} AND id NOT IN (SELECT trait FROM evidence WHERE trait = id)", (person,)
    )
    delete_betraying("traits", "text", theirs)
    imported = profiles.corrections(db, person).habits
    if not only_there.isdisjoint(terms(" ".join((*imported.phrases, *imported.labels)))):
        db.execute("UPDATE people SET habits = NULL WHERE id = ?", (person,))
    return delete_betraying("corrections", "text", "person = ?1")


def _came_of(draft: SavedDraft, work: Item, only_there: set[str]) -> bool:
    """It drew on the item, was written from it, or has one of its words that the request did not."""
    given = set(terms(" ".join(" ".join(v) if isinstance(v, list) else str(v) for v in draft.inputs.values())))
    written = set(terms(" ".join((draft.text, draft.final, *draft.alternatives))))
    is_its_input = bool(given & only_there) and len(given & _terms_of(work)) > len(given) / 2
    return work.id in draft.evidence or is_its_input or not only_there.isdisjoint(written - given)


def _without_orphans(db: sqlite3.Connection, ids: list[str], deleted_drafts: int) -> Forgotten:
    listed = "SELECT value FROM json_each(?1)"
    orphans = f"{listed} WHERE value NOT IN (SELECT item FROM authorships WHERE item = value)"
    drew_on = f"DELETE FROM drafts WHERE id IN (SELECT draft FROM draft_items WHERE item IN ({orphans}))"
    deleted_drafts += db.execute(drew_on, (json.dumps(ids),)).rowcount
    deleted = db.execute(f"DELETE FROM items WHERE id IN ({orphans})", (json.dumps(ids),)).rowcount
    keepers = db.execute(f"SELECT DISTINCT person FROM authorships WHERE item IN ({listed})", (json.dumps(ids),))
    return Forgotten(deleted, deleted_drafts, len(ids) - deleted, tuple(sorted(id for (id,) in keepers)))


def _terms_of(work: Item) -> set[str]:
    return set(terms(" ".join((work.writing, work.context, work.label or "", *work.references, *work.keywords))))
