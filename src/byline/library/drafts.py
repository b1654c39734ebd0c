"""Drafts in the database, linked to their authors and to the items that they drew on."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

from byline.core.errors import NotFoundError
from byline.core.feedback import SavedDraft, Verdict

_DRAFTS = "SELECT id, created, task, inputs, text, alternatives, verdict, final FROM drafts"
_THEIRS = "id IN (SELECT draft FROM draft_people WHERE person IN (SELECT value FROM json_each(?)))"
_LESSONS_HEEDED = 30


def may_be_kept(db: sqlite3.Connection, draft: SavedDraft) -> bool:
    """Not if one of its authors or sources was forgotten while it was written."""
    ids = json.dumps([person for person, _ in draft.by])
    theirs = "SELECT 1 FROM authorships WHERE item = ? AND person IN (SELECT value FROM json_each(?))"
    are_known = all(db.execute("SELECT 1 FROM people WHERE id = ?", (person,)).fetchone() for person, _ in draft.by)
    return are_known and all(db.execute(theirs, (item, ids)).fetchone() for item in draft.evidence)


def save(db: sqlite3.Connection, draft: SavedDraft) -> None:
    inputs, alternatives = (json.dumps(value, ensure_ascii=False) for value in (draft.inputs, draft.alternatives))
    row = (draft.id, draft.created, draft.task, inputs, draft.text, alternatives, draft.verdict, draft.final)
    if db.execute("INSERT OR IGNORE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row).rowcount:
        db.executemany("INSERT OR IGNORE INTO draft_people VALUES (?, ?, ?)", [(draft.id, *seat) for seat in draft.by])
        db.executemany("INSERT OR IGNORE INTO draft_items VALUES (?, ?)", [(draft.id, item) for item in draft.evidence])


def with_id(db: sqlite3.Connection, id: str) -> SavedDraft:
    if not (row := db.execute(f"{_DRAFTS} WHERE id = ?", (id.encode(errors="replace").decode(),)).fetchone()):
        raise NotFoundError(f"There is no draft {id!r}. `byline drafts` lists them.")
    return _draft(db, row)


def listed(
    db: sqlite3.Connection, person: str | None, limit: int | None = None, offset: int = 0
) -> Iterator[SavedDraft]:
    """Newest first."""
    where, values = (f"WHERE {_THEIRS}", [json.dumps([person])]) if person else ("", [])
    query = f"{_DRAFTS} {where} ORDER BY rowid DESC LIMIT ? OFFSET ?"
    return (_draft(db, row) for row in db.execute(query, (*values, -1 if limit is None else limit, offset)).fetchall())


def lessons(db: sqlite3.Connection, people: Sequence[str], task: str) -> list[SavedDraft]:
    """The latest drafts of this task on which any of these people gave a verdict, oldest first."""
    query = f"{_DRAFTS} WHERE {_THEIRS} AND task = ? AND verdict NOT NULL ORDER BY rowid DESC LIMIT {_LESSONS_HEEDED}"
    return [_draft(db, row) for row in reversed(db.execute(query, (json.dumps(people), task)).fetchall())]


def judge(db: sqlite3.Connection, id: str, verdict: Verdict, final: str) -> SavedDraft:
    db.execute("UPDATE drafts SET verdict = ?, final = ? WHERE id = ?", (verdict, final, id))
    return with_id(db, id)


def _draft(db: sqlite3.Connection, row: Sequence[Any]) -> SavedDraft:
    id, created, task, inputs, text, alternatives, verdict, final = row
    by = tuple(db.execute("SELECT person, role FROM draft_people WHERE draft = ? ORDER BY rowid", (id,)))
    evidence = tuple(
        item for (item,) in db.execute("SELECT item FROM draft_items WHERE draft = ? ORDER BY rowid", (id,))
    )
    return SavedDraft(
        id, created, task, by, json.loads(inputs), text, tuple(json.loads(alternatives)), evidence, verdict, final
    )
