"""Who is who: the person behind an author on a byline, or behind what a user typed."""

import difflib
import itertools
import sqlite3
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from byline.core import names
from byline.core.errors import InputError, UnknownPersonError
from byline.core.item import Author
from byline.core.names import Name
from byline.core.person import Person
from byline.core.text import counted, fold, words

_PEOPLE = "SELECT id, name, (SELECT count(*) FROM authorships WHERE person = id) AS items FROM people"


def everyone(db: sqlite3.Connection) -> list[Person]:
    return [Person(*row) for row in db.execute(f"{_PEOPLE} ORDER BY items DESC, name, id")]


def with_id(db: sqlite3.Connection, id: str) -> Person | None:
    row = db.execute(f"{_PEOPLE} WHERE id = ?", (id,)).fetchone()
    return Person(*row) if row else None


def find(db: sqlite3.Connection, typed: str) -> Person:
    """By id, by the id that their source gave them, or by any spelling of their name that fits no one else."""
    if person := with_id(db, typed):
        return person
    # Someone whom their source did not name has its id for a name, and no spellings.
    by_source_id = f"{_PEOPLE} WHERE source_id = ?1 OR (name = ?1 AND id NOT IN (SELECT person FROM spellings))"
    found = [Person(*row) for row in db.execute(by_source_id, (typed,))]
    if not found:
        name = names.parse(typed)
        family = _Family(db, name.family)
        ids = family.spelt(name) or family.fitting(name) or family.ending_in(name)
        found = [person for id in ids if (person := with_id(db, id))]
    if len(found) == 1:
        return found[0]
    if found:
        found.sort(key=lambda person: -person.items)
        choices = "".join(f"\n  {p.id}  ({p.name}, {counted(p.items, 'item')})" for p in found[:15])
        raise InputError(f"{typed!r} could be any of {len(found)} people. Give an id:{choices}")
    known = {fold(name): name for (name,) in db.execute("SELECT name FROM people")}
    if not known:
        raise UnknownPersonError(f"The library is empty, so it has no {typed!r}. Start with `byline add FILE`.")
    close = difflib.get_close_matches(fold(typed), known, 3, 0.8)
    hint = f"Did you mean {' or '.join(known[name] for name in close)}?" if close else "See `byline people`."
    raise UnknownPersonError(f"No one in the library is called {typed!r}. {hint}")


@dataclass
class _Known:
    source_id: str | None
    spellings: list[Name] = field(default_factory=list)


class _Family:
    """The people who share a family name."""

    def __init__(self, db: sqlite3.Connection, family: str) -> None:
        self.people: dict[str, _Known] = {}
        query = "SELECT id, source_id, given FROM spellings JOIN people ON id = person WHERE family = ?"
        for id, source_id, given in db.execute(query, (family,)):
            self.people.setdefault(id, _Known(source_id)).spellings.append(Name(family, tuple(given.split())))

    def spelt(self, name: Name) -> list[str]:
        return [id for id, known in self.people.items() if name in known.spellings]

    def fitting(self, name: Name) -> list[str]:
        return [id for id, known in self.people.items() if all(map(name.fits, known.spellings))]

    def ending_in(self, name: Name) -> list[str]:
        """For a family name alone, which may be several words: "Okonjo-Hale", "de la Cruz"."""
        return [
            id
            for id, known in self.people.items()
            if any(
                spelling.given[len(spelling.given) - len(name.given) :] == name.given for spelling in known.spellings
            )
        ]


class Roster:
    """Finds or makes the people of one source, whose name keeps their ids apart from any other's."""

    def __init__(self, db: sqlite3.Connection, source: str) -> None:
        self._db = db
        self._source = "-".join(words(source.partition(".")[0])) or "source"

    def owner(self, id: str) -> str:
        """The person with this id of the caller's own. A full name also claims the bylines that carry it."""
        if not id.strip() or ":" in id:
            raise InputError(f"{id!r} cannot be a person's id, which is not empty and holds no colon.")
        is_new = self._db.execute("INSERT OR IGNORE INTO people (id, name) VALUES (?, ?)", (id, id)).rowcount
        if is_new and " " in id:
            self._learn(id, id)
        return id

    def identify(self, authors: Collection[Author]) -> dict[Author, str]:
        by_id: dict[str, list[Author]] = defaultdict(list)
        ids_by_name: dict[Name, set[str]] = defaultdict(set)
        # The fullest names go first, so that "J. Roe" is placed once it is known how many Roes there are.
        fullest_first = sorted(authors, key=lambda author: -names.parse(author.name).fullness)
        for author in fullest_first:
            if author.id:
                by_id[author.id].append(author)
                ids_by_name[names.parse(author.name)].add(author.id)
        people: dict[Author, str] = {}
        for source_id, group in by_id.items():
            is_sole = len(ids_by_name[names.parse(group[0].name)]) == 1
            person = self._by_source_id(source_id, [author.name for author in group if author.name], is_sole)
            people |= dict.fromkeys(group, person)
        return people | {author: self._by_name(author.name) for author in fullest_first if not author.id}

    def _by_source_id(self, source_id: str, spellings: list[str], is_sole_bearer: bool) -> str:
        """The same id is the same person only under a name that fits."""
        person = self._recognise(source_id, spellings)
        if not person and spellings and is_sole_bearer:
            person = self._adopt(source_id, names.parse(spellings[0]))
        handle = source_id if spellings else source_id.rpartition("@")[0]
        person = person or self._create(next(iter(spellings), handle), source_id, handle)
        for spelling in spellings:
            self._learn(person, spelling)
        return person

    def _recognise(self, source_id: str, spellings: list[str]) -> str | None:
        query = "SELECT id, family, given FROM people LEFT JOIN spellings ON person = id WHERE source_id = ?"
        for id, family, given in self._db.execute(query, (source_id,)).fetchall():
            if family is None or any(
                names.parse(spelling).fits(Name(family, tuple(given.split()))) for spelling in spellings
            ):
                return str(id)
        return None

    def _adopt(self, source_id: str, name: Name) -> str | None:
        """Someone known only by this very name now has an id."""
        query = "SELECT id, source_id FROM spellings JOIN people ON id = person WHERE family = ? AND given = ?"
        match self._db.execute(query, (name.family, " ".join(name.given))).fetchall():
            case [(id, None)]:
                self._db.execute("UPDATE people SET source_id = ? WHERE id = ?", (source_id, id))
                return str(id)
        return None

    def _by_name(self, spelling: str) -> str:
        """A name that could be several people's makes a person of its own: a split is easier to mend than a mix."""
        name = names.parse(spelling)
        family = _Family(self._db, name.family)
        candidates = [id for id in family.fitting(name) if all(map(name.joins, family.people[id].spellings))]
        if len(candidates) > 1:
            candidates = [id for id in family.spelt(name) if not family.people[id].source_id] or candidates
        person = candidates[0] if len(candidates) == 1 else self._create(spelling, None, spelling)
        if person not in family.people or name.fullness > max(s.fullness for s in family.people[person].spellings):
            self.rename(person, spelling)
        return person

    def rename(self, person: str, fuller_spelling: str) -> None:
        self._db.execute("UPDATE people SET name = ? WHERE id = ? AND name != id", (fuller_spelling, person))
        self._learn(person, fuller_spelling)

    def _create(self, name: str, source_id: str | None, handle: str) -> str:
        stem = f"{self._source}.{'-'.join(words(handle))}"
        insert = "INSERT OR IGNORE INTO people (id, name, source_id) VALUES (?, ?, ?)"
        ids = itertools.chain([stem], (f"{stem}~{number}" for number in itertools.count(2)))
        return next(id for id in ids if self._db.execute(insert, (id, name, source_id)).rowcount)

    def _learn(self, person: str, spelling: str) -> None:
        name = names.parse(spelling)
        self._db.execute(
            "INSERT OR IGNORE INTO spellings VALUES (?, ?, ?)", (name.family, " ".join(name.given), person)
        )
