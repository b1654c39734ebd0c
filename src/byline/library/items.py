"""Items in the database, where one work is one row."""

import hashlib
import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from byline.core import names
from byline.core.item import PAPER, Author, Item
from byline.core.text import length, words

_COLUMNS = 'id, kind, title, text, label, context, date, authors, "references", keywords'
_TELLING_TITLE_WORDS = 4
_YEARS_IN_PRESS = 2
_SAME_TEXT = 0.75  # The share of the shorter abstract's words that the longer has.


def history(db: sqlite3.Connection, person: str) -> list[Item]:
    query = f"SELECT {_COLUMNS} FROM items JOIN authorships ON item = id WHERE person = ? ORDER BY items.rowid"
    return [_item(row) for row in db.execute(query, (person,))]


def bylines(db: sqlite3.Connection) -> list[tuple[Item, list[str]]]:
    people: dict[str, list[str]] = defaultdict(list)
    for item, person in db.execute("SELECT item, person FROM authorships ORDER BY place NULLS LAST"):
        people[item].append(person)
    return [(_item(row), people[row[0]]) for row in db.execute(f"SELECT {_COLUMNS} FROM items ORDER BY rowid")]


def store(db: sqlite3.Connection, item: Item, owner: str | None) -> tuple[str, Item | None]:
    """Keep a record. Returns its id in the library, and what was there before if the work was known."""
    fingerprint = _fingerprint(item, owner)
    for row in db.execute(f"SELECT {_COLUMNS} FROM items WHERE fingerprint = ?", (fingerprint,)).fetchall():
        known = _item(row)
        if item.kind != PAPER or _same_paper(known, item, owner is not None):
            if (richer := _richer(known, item)) != known:
                db.execute(f"UPDATE items SET ({_COLUMNS}) = ({_marks(10)}) WHERE id = ?", (*_row(richer), known.id))
                db.execute(
                    "UPDATE people SET revision = revision + 1"
                    " WHERE id IN (SELECT person FROM authorships WHERE item = ?)",
                    (known.id,),
                )
            return known.id, known
    # The source's own id is kept, unless another work has it.
    _, *fields = _row(item)
    id = item.id
    if not id or db.execute("SELECT 1 FROM items WHERE id = ?", (id,)).fetchone():
        id = "~".join(filter(None, (id, _digest(fingerprint, *fields)[:12])))
    db.execute(f"INSERT INTO items (fingerprint, {_COLUMNS}) VALUES ({_marks(11)})", (fingerprint, id, *fields))
    return id, None


def place_of(author: Author, byline: Sequence[Author]) -> int | None:
    """Where a byline has this author, in any spelling."""
    if author in byline:
        return byline.index(author)
    name = names.parse(author.name)
    same_id = (n for n, other in enumerate(byline) if author.id == other.id or "" in (author.id, other.id))
    return next((place for place in same_id if author.name and name.fits(names.parse(byline[place].name))), None)


def _fingerprint(item: Item, owner: str | None) -> str:
    """Only papers are shared between people. Anything else is the same only as an exact copy of its own."""
    if item.kind == PAPER:
        return _digest("".join(words(item.title or item.text)), *re.findall("[+#]", item.title))
    return _digest(owner, *_row(item))


def _same_paper(first: Item, second: Item, is_owned: bool) -> bool:
    """For two records with the same title. One user's own paper is not replaced by another's different text."""
    if replace(first, id="") == replace(second, id=""):
        return True
    if all(place_of(author, first.authors) is None for author in second.authors):
        return False
    years_apart = abs(int(first.date[:4]) - int(second.date[:4])) if first.date and second.date else 0
    shorter, longer = sorted((set(words(first.text)), set(words(second.text))), key=len)
    texts_agree = len(shorter & longer) >= _SAME_TEXT * len(shorter)
    if length(first.title) < _TELLING_TITLE_WORDS:
        return texts_agree and not years_apart
    return years_apart <= _YEARS_IN_PRESS and (texts_agree or not (years_apart or is_owned))


def _richer(known: Item, new: Item) -> Item:
    return replace(
        known,
        text=max(known.text, new.text, key=len),
        label=known.label or new.label,
        context=known.context or new.context,
        date=max(known.date or "", new.date or "", key=len),
        authors=(*known.authors, *(author for author in new.authors if place_of(author, known.authors) is None)),
        references=max(known.references, new.references, key=len),
        keywords=max(known.keywords, new.keywords, key=len),
    )


def _row(item: Item) -> tuple[str | None, ...]:
    lists = ([(author.name, author.id) for author in item.authors], item.references, item.keywords)
    return (
        item.id,
        item.kind,
        item.title,
        item.text,
        item.label,
        item.context,
        item.date,
        *map(json.dumps, lists),
    )


def _item(row: Sequence[Any]) -> Item:
    id, kind, title, text, label, context, date, authors, references, keywords = row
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
    )


def _digest(*parts: str | None) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _marks(count: int) -> str:
    return ", ".join("?" * count)
