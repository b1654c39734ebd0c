"""Items in the database, where one work is one row."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import Any

from byline.core.item import PAPER, Author, Item
from byline.library import people, works

_COLUMNS = 'id, kind, title, text, label, context, date, authors, "references", keywords, doi, preprint'
_MARKS = ", ".join("?" * 12)


def history(db: sqlite3.Connection, person: str) -> list[Item]:
    query = f"SELECT {_COLUMNS} FROM items JOIN authorships ON item = id WHERE person = ? ORDER BY items.rowid"
    return [_item(row) for row in db.execute(query, (person,))]


def with_id(db: sqlite3.Connection, id: str) -> Item | None:
    return next(_where(db, "id = ?", id.encode(errors="replace").decode()), None)


def every(db: sqlite3.Connection) -> Iterator[Item]:
    return _where(db, "1 ORDER BY rowid")


def bylines(db: sqlite3.Connection) -> list[tuple[Item, list[str]]]:
    credited: dict[str, list[str]] = defaultdict(list)
    for item, person in db.execute("SELECT item, person FROM authorships ORDER BY place NULLS LAST"):
        credited[item].append(person)
    return [(item, credited[item.id]) for item in every(db)]


def store(
    db: sqlite3.Connection, item: Item, owner: str | None, fingerprint: str = "", apart_from: Container[str] = ()
) -> tuple[str, Item | None]:
    """Keep a record. Returns its id in the library and, if the work was known, the work as it now stands."""
    row = _row(item)
    fingerprint = fingerprint or (_fingerprint(item) if item.kind == PAPER else _digest(owner, *row[:10]))
    lead = works.lead_of(item) if item.kind == PAPER else ""
    for known in _candidates(db, item, fingerprint, lead):
        if known.id in apart_from:
            continue
        if item.kind != PAPER:
            return known.id, known
        if works.same_paper(known, item, owner is not None) and not _is_anothers_own(db, known, item, owner):
            return known.id, _enriched(db, known, item)
    # The source's own id is kept, unless another work has it.
    id = item.id
    if not id or db.execute("SELECT 1 FROM items WHERE id = ?", (id,)).fetchone():
        id = "~".join(filter(None, (id, _digest(fingerprint, *row[1:])[:12])))
    insert = f"INSERT OR IGNORE INTO items (fingerprint, lead, {_COLUMNS}) VALUES (?, ?, {_MARKS})"
    return id, None if db.execute(insert, (fingerprint, lead, id, *row[1:])).rowcount else with_id(db, id)


def _candidates(db: sqlite3.Connection, item: Item, fingerprint: str, lead: str) -> Iterator[Item]:
    """Only papers are shared between people. Anything else is the same only as an exact copy of its own."""
    if item.doi and item.kind == PAPER:
        yield from list(_where(db, "doi = ? AND doi != '' AND kind = 'paper' LIMIT 50", item.doi))
    if item.kind == PAPER and not works.is_telling(item.title):
        yield from list(_where(db, "fingerprint = ? AND lead IN (?, '')", fingerprint, lead))
    else:
        yield from list(_where(db, "fingerprint = ?", fingerprint))
    if lead and item.text:
        other_kind = "SELECT id, title FROM items WHERE lead = ? AND lead != '' AND preprint = ?"
        for id, title in db.execute(other_kind, (lead, not item.preprint)).fetchall():
            if works.titles_are_alike(title, item.title):
                yield from list(_where(db, "id = ?", id))


def _is_anothers_own(db: sqlite3.Connection, known: Item, new: Item, owner: str | None) -> bool:
    """Two users who each add a paper share it only if neither copy has a word that the other lacks."""
    if owner is None or (known.text, known.context, known.label) == (new.text, new.context, new.label):
        return False
    query = "SELECT 1 FROM authorships WHERE item = ? AND place IS NULL AND person != ?"
    return bool(db.execute(query, (known.id, owner)).fetchone())


def _enriched(db: sqlite3.Connection, known: Item, new: Item) -> Item:
    if _row(new)[1:] == _row(known)[1:] or (work := works.richer(known, new)) == known:
        return known
    update = f"UPDATE items SET (fingerprint, lead, {_COLUMNS}) = (?, ?, {_MARKS}) WHERE id = ?"
    db.execute(update, (_fingerprint(work), works.lead_of(work), *_row(work), known.id))
    people.touch(db, people.credited_with(db, known.id))
    return work


def _where(db: sqlite3.Connection, condition: str, *values: object) -> Iterator[Item]:
    return map(_item, db.execute(f"SELECT {_COLUMNS} FROM items WHERE {condition}", values))


def _fingerprint(paper: Item) -> str:
    return _digest(*works.title_key(paper.title or paper.text))


def _row(item: Item) -> tuple[object, ...]:
    authors = [(a.name, a.id, a.orcid) if a.orcid else (a.name, a.id) for a in item.authors]
    lists = map(json.dumps, (authors, item.references, item.keywords))
    return (
        item.id,
        item.kind,
        item.title,
        item.text,
        item.label,
        item.context,
        item.date,
        *lists,
        item.doi,
        item.preprint,
    )


def _item(row: Sequence[Any]) -> Item:
    id, kind, title, text, label, context, date, authors, references, keywords, doi, preprint = row
    return Item(
        id=id,
        kind=kind,
        title=title,
        text=text,
        label=label,
        context=context,
        date=date,
        authors=[Author(*author) for author in json.loads(authors)],
        references=json.loads(references),
        keywords=json.loads(keywords),
        doi=doi,
        preprint=preprint,
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
