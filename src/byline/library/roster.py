"""Who is who: the person behind each author of one source. A split is easier to mend than a mix."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection

from byline.core import names
from byline.core.errors import InputError
from byline.core.identity import scheme_of, unmarked
from byline.core.item import Author
from byline.core.names import Name
from byline.core.progress import Progress, silent, tracked
from byline.core.text import words
from byline.library import people


class Roster:
    def __init__(self, db: sqlite3.Connection, source: str) -> None:
        self._db = db
        self._source = "-".join(words(source.partition(".")[0])) or "source"
        self._person_with: dict[str, str] = {}
        self._ids_of: dict[Name, set[str]] = defaultdict(set)
        self._names_with_initial: dict[tuple[str, str], set[Name]] = defaultdict(set)

    def owner(self, id: str) -> str:
        """The person with this id of the caller's own. A full name also claims the bylines that carry it."""
        if not id.strip() or ":" in id or not id.isprintable():
            raise InputError(f"{id!r} cannot be a person's id, which is printable, is not empty and holds no colon.")
        is_new = self._db.execute("INSERT OR IGNORE INTO people (id, name) VALUES (?, ?)", (id, id)).rowcount
        if is_new and " " in id:
            people.learn(self._db, id, id)
        return id

    def identify(self, authors: Collection[Author], progress: Progress = silent) -> dict[Author, str]:
        for author in authors:
            name = names.parse(author.name)
            self._names_with_initial[_initial(name)].add(name)
            if author.identifiers:
                self._ids_of[name].add(author.identifiers[0])
        # The surest go first, so that "J. Roe" is placed once it is known how many Roes there are.
        in_order = sorted(authors, key=lambda a: (-len(a.identifiers), -names.parse(a.name).fullness))
        counted = tracked(in_order, "Finding who is who", progress, len(in_order))
        return {a: self._by_identifier(a) if a.identifiers else self._by_name(a.name) for a in counted}

    def confirm(self, person: str, author: Author) -> None:
        """This person is known to be this author, who may bring a fuller name or another source's id."""
        unclaimed = [id for id in author.identifiers if not (scheme_of(id) and people.holders_of(self._db, id))]
        name, known = names.parse(author.name), people.spellings_of(self._db, person)
        is_fuller = bool(author.name) and all(name.fullness > spelling.fullness for spelling in known)
        if is_fuller:
            self._db.execute("UPDATE people SET name = ? WHERE id = ? AND name != id", (author.name, person))
        is_news = is_fuller or not any(map(name.fits, known))
        people.learn(self._db, person, author.name if is_news else "", unclaimed)

    def _by_identifier(self, author: Author) -> str:
        holders = (self._person_with.get(id) or self._holder(id, author.name) for id in author.identifiers)
        if person := next(filter(None, holders), None) or self._adopter(author):
            self.confirm(person, author)
        else:
            person = self._create(author)
        self._person_with |= dict.fromkeys(author.identifiers, person)
        return person

    def _holder(self, identifier: str, spelling: str) -> str | None:
        """A service's id holds everywhere. A file's own holds in another file only under a name that fits."""
        for person in people.holders_of(self._db, identifier):
            known = people.spellings_of(self._db, person)
            if scheme_of(identifier) or not known or any(map(names.parse(spelling).fits, known)):
                return person
        return None

    def _adopter(self, author: Author) -> str | None:
        """Someone known only by this very name now has an id."""
        name = names.parse(author.name)
        if not author.name or len(self._ids_of[name]) > 1:
            return None
        bearers = [id for id, spellings in people.namesakes(self._db, name).items() if name in spellings]
        return bearers[0] if len(bearers) == 1 and not people.identifiers_of(self._db, bearers[0]) else None

    def _by_name(self, spelling: str) -> str:
        name = names.parse(spelling)
        known = people.namesakes(self._db, name)
        candidates = [id for id, spellings in known.items() if name in spellings or self._joins(name, spellings)]
        if len(candidates) > 1:
            same = [id for id in candidates if name == max(known[id], key=lambda spelling: spelling.fullness)]
            candidates = [id for id in same if not people.identifiers_of(self._db, id)] or same
            # Initials that several people fit are not given to the one whose source never spelt them out.
            if len("".join(name.given[:1])) == 1:
                candidates = [id for id in candidates if not people.identifiers_of(self._db, id)]
        if len(candidates) != 1:
            return self._create(Author(spelling))
        if name not in known[candidates[0]]:
            self.confirm(candidates[0], Author(spelling))
        return candidates[0]

    def _joins(self, name: Name, spellings: list[Name]) -> bool:
        """A known "J. Roe" is not given to Jane if this source has a John as well."""
        if not all(map(name.joins, spellings)):
            return False
        is_fuller = all(name.fullness > spelling.fullness for spelling in spellings)
        rivals = (other for other in self._names_with_initial[_initial(name)] if not name.fits(other))
        return not (is_fuller and any(all(map(rival.joins, spellings)) for rival in rivals))

    def _create(self, author: Author) -> str:
        handle = author.name if author.name and (scheme_of(author.id) or not author.id) else unmarked(author.id)
        person = people.create(self._db, f"{self._source}.{'-'.join(words(handle))}", author.name or handle)
        people.learn(self._db, person, author.name, author.identifiers)
        return person


def _initial(name: Name) -> tuple[str, str]:
    return name.family, "".join(name.given)[:1]
