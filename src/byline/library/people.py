"""People in the database, and the person behind what a user typed."""

import difflib
import itertools
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable

from byline.core import names
from byline.core.errors import InputError, UnknownPersonError
from byline.core.identity import identifiers_meant_by
from byline.core.names import Name
from byline.core.person import Person
from byline.core.text import counted, fold, words

_PEOPLE = "SELECT id, name, items FROM people"
_LAST_CHARACTER = "\U0010ffff"


def listed(db: sqlite3.Connection, search: str, limit: int | None, offset: int) -> list[Person]:
    """The most prolific first. Each word of `search` must be in the id, or begin a word of the name."""
    wanted = words(search)[:8]
    if search.strip() and not wanted:
        return []
    named = "SELECT person FROM spellings WHERE instr(' ' || given || ' ' || family, ' ' || ?{0})"
    matches = "".join(f" AND (id IN ({named}) OR instr(lower(id), ?{{0}}))".format(n + 3) for n in range(len(wanted)))
    query = f"{_PEOPLE} WHERE 1{matches} ORDER BY items DESC, name, id LIMIT ?1 OFFSET ?2"
    return [Person(*row) for row in db.execute(query, (-1 if limit is None else limit, offset, *wanted))]


def with_id(db: sqlite3.Connection, id: str) -> Person | None:
    row = db.execute(f"{_PEOPLE} WHERE id = ?", (_storable(id),)).fetchone()
    return Person(*row) if row else None


def find(db: sqlite3.Connection, typed: str) -> Person:
    """By id, by an id that a source gave them, or by any spelling of their name that fits no one else."""
    if person := with_id(db, typed := _storable(typed)):
        return person
    found = [person for id in _identified_by(db, typed) or _called(db, typed) if (person := with_id(db, id))]
    if len(found) == 1:
        return found[0]
    if found:
        found.sort(key=lambda person: -person.items)
        choices = "".join(f"\n  {p.id}  ({p.name}, {counted(p.items, 'item')})" for p in found[:15])
        raise InputError(f"{typed!r} could be any of {len(found)} people. Give an id:{choices}")
    known = {fold(name): name for (name,) in db.execute("SELECT name FROM people")}
    if not known:
        raise UnknownPersonError(f"The library is empty, so it has no {typed!r}. Start with `byline add FILE`.")
    close = difflib.get_close_matches(fold(typed)[:100], known, 3, 0.8)
    hint = f"Did you mean {' or '.join(known[name] for name in close)}?" if close else "See `byline people`."
    raise UnknownPersonError(f"No one in the library is called {typed!r}. {hint}")


def namesakes(db: sqlite3.Connection, name: Name) -> dict[str, list[Name]]:
    """Every spelling of each person whose first name, or its initial, could be this one's."""
    first = name.given[0] if name.given else ""
    # A name with more after it sorts before that name and "!".
    ranges = (first, first + (_LAST_CHARACTER if len(first) == 1 else "!"), first[:1], f"{first[:1]}!")
    return _spellings(
        db,
        "SELECT person FROM spellings WHERE family = ?1 AND given BETWEEN ?2 AND ?3"
        " UNION ALL SELECT person FROM spellings WHERE family = ?1 AND given BETWEEN ?4 AND ?5",
        name.family,
        *ranges,
    )


def create(db: sqlite3.Connection, stem: str, name: str) -> str:
    ids = itertools.chain([stem], (f"{stem}~{number}" for number in itertools.count(2)))
    insert = "INSERT OR IGNORE INTO people (id, name) VALUES (?, ?)"
    return next(id for id in ids if db.execute(insert, (id, name)).rowcount)


def learn(db: sqlite3.Connection, person: str, spelling: str, identifiers: Iterable[str] = ()) -> None:
    if spelling:
        family, given = names.parse(spelling)
        db.execute("INSERT OR IGNORE INTO spellings VALUES (?, ?, ?)", (family, " ".join(given), person))
    for identifier in identifiers:
        db.execute("INSERT OR IGNORE INTO identifiers VALUES (?, ?)", (identifier, person))


def spellings_of(db: sqlite3.Connection, person: str) -> list[Name]:
    return _spellings(db, "?", person).get(person, [])


def identifiers_of(db: sqlite3.Connection, person: str) -> list[str]:
    return [id for (id,) in db.execute("SELECT identifier FROM identifiers WHERE person = ?", (person,))]


def holders_of(db: sqlite3.Connection, identifier: str) -> list[str]:
    return [id for (id,) in db.execute("SELECT person FROM identifiers WHERE identifier = ?", (identifier,))]


def credited_with(db: sqlite3.Connection, item: str) -> list[str]:
    return [id for (id,) in db.execute("SELECT person FROM authorships WHERE item = ?", (item,))]


def touch(db: sqlite3.Connection, people: Iterable[str]) -> None:
    """Their histories changed. A revision is random, so that no one who is forgotten and added again repeats one."""
    count = "SELECT count(*) FROM authorships WHERE person = id"
    db.executemany(f"UPDATE people SET revision = random(), items = ({count}) WHERE id = ?", ((id,) for id in people))


def _identified_by(db: sqlite3.Connection, typed: str) -> list[str]:
    forms = identifiers_meant_by(typed)
    marked = (
        "SELECT person FROM identifiers WHERE identifier > ?1 AND identifier < ?1 || 'g' AND length(identifier) = ?2"
    )
    found = [
        *(id for form in forms for id in holders_of(db, form)),
        *(id for (id,) in db.execute(marked, (f"{typed}@", len(typed) + 9))),
    ]
    return list(dict.fromkeys(found))


def _called(db: sqlite3.Connection, typed: str) -> list[str]:
    for name in (names.parse(typed), names.parse(names.natural(typed))):
        known = namesakes(db, name)
        fitting = [id for id, spellings in known.items() if name in spellings or all(map(name.fits, spellings))]
        # A whole name, as its bearer spells it, is not made ambiguous by someone else's initials.
        is_whole = not re.search(r"\b\w\b", " ".join(name.given[:1]))
        if found := [id for id in fitting if is_whole and name in known[id]] or fitting:
            return found
    # A family name alone may be several words: "Okonjo-Hale", "de la Cruz".
    family, particles = names.parse(typed)
    return [
        id
        for id, spellings in _spellings(db, "SELECT person FROM spellings WHERE family = ?", family).items()
        if any(given[len(given) - len(particles) :] == particles for _, given in spellings)
    ]


def _spellings(db: sqlite3.Connection, people: str, *values: str) -> dict[str, list[Name]]:
    found: dict[str, list[Name]] = defaultdict(list)
    for id, family, given in db.execute(
        f"SELECT person, family, given FROM spellings WHERE person IN ({people})", values
    ):
        found[id].append(Name(family, tuple(given.split())))
    return found


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
