"""From what a caller hands over, to items in the database that are credited to their people."""

import hashlib
import itertools
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

from byline import sources
from byline.core import names
from byline.core.errors import InputError
from byline.core.item import PAPER, Author, Item
from byline.core.progress import Progress, tracked
from byline.core.report import AddReport, Skipped
from byline.library import items, people

File = str | os.PathLike[str]
Records = File | Item | Iterable[File | Item]
Seat = tuple[str, int]
"""An item's id, and a place on its byline."""


class Source(NamedTuple):
    name: str
    records: Iterable[Item | Skipped]
    origin: str = ""


def sources_of(records: Records, progress: Progress) -> Iterator[Source]:
    """Each file is a source, and so is each run of items."""
    given = [records] if isinstance(records, str | os.PathLike | Item | Mapping) else records
    for are_items, group in itertools.groupby(given, lambda record: isinstance(record, Item)):
        if are_items:
            yield Source("added", cast("Iterable[Item]", group))
            continue
        for file in group:
            if not isinstance(file, str | os.PathLike):
                raise InputError(f"add takes paths and Items, not a {type(file).__name__}.")
            path = Path(file).expanduser()
            yield Source(path.name, tracked(sources.read(path), f"Reading {path.name}", progress), str(path.resolve()))


def take_in(db: sqlite3.Connection, source: Source, owner: str | None, report: AddReport) -> None:
    """People are worked out last, when every spelling in the source is known."""
    credits: dict[Seat, Author] = {}
    stored: list[str] = []
    authorless = 0
    for record in source.records:
        if isinstance(record, Skipped):
            report.skipped.append(record)
        elif owner is None and not record.authors:
            authorless += 1
            where = f"{source.name}: {record.id or record.title or record.text[:60]}"
            report.skipped.append(Skipped(where, "it names no author; say whose it is with --as"))
        else:
            item = _with_ids_apart(record, source.origin)
            id, known = items.store(db, item, owner)
            report.added += known is None
            report.merged += known is not None
            stored.append(id)
            # Only papers are shared. A user's mail or note is theirs alone, whatever names it carries.
            if owner is None or item.kind == PAPER:
                credits |= _credits(id, item.authors, known.authors if known else ())
    if authorless and not stored:
        raise InputError(f"No record of {source.name} names an author. Say whose they are with --as, or person=.")
    _link(db, people.Roster(db, source.name), credits, owner, stored)


def _with_ids_apart(item: Item, origin: str) -> Item:
    """An id with no name to vouch for it means nothing outside its own file."""
    if all(author.name for author in item.authors):
        return item
    mark = hashlib.sha256(os.fsencode(origin)).hexdigest()[:8]
    return replace(item, authors=tuple(a if a.name else Author("", f"{a.id}@{mark}") for a in item.authors))


def _credits(item: str, authors: Sequence[Author], credited: Sequence[Author]) -> dict[Seat, Author]:
    """Those who are new to an item's byline, and those whose name this record gives more fully."""
    free_places = itertools.count(len(credited))
    credits = {}
    for author in authors:
        place = items.place_of(author, credited) if credited else None
        if place is None:
            credits[item, next(free_places)] = author
        elif names.parse(author.name).fullness > names.parse(credited[place].name).fullness:
            credits[item, place] = author
    return credits


def _link(
    db: sqlite3.Connection, roster: people.Roster, credits: dict[Seat, Author], owner: str | None, owned: list[str]
) -> None:
    owners = [(roster.owner(owner), id, None) for id in owned] if owner is not None else []
    for seat in list(credits):
        if taken := db.execute("SELECT person FROM authorships WHERE item = ? AND place = ?", seat).fetchone():
            roster.rename(taken[0], credits.pop(seat).name)
    person_of = roster.identify(dict.fromkeys(credits.values()))
    links = [*((person_of[author], *seat) for seat, author in credits.items()), *owners]
    insert = "INSERT OR IGNORE INTO authorships VALUES (?, ?, ?)"
    changed = {link[0] for link in links if db.execute(insert, link).rowcount}
    db.executemany("UPDATE people SET revision = revision + 1 WHERE id = ?", [(person,) for person in changed])
