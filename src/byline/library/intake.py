"""From a source's records, to items in the database that are credited to their people."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from byline.core.errors import InputError
from byline.core.identity import scheme_of
from byline.core.item import MAIL, PAPER, Author, Item
from byline.core.progress import Progress
from byline.core.report import AddReport, Skipped
from byline.library import items, people, shards, works
from byline.library.roster import Roster
from byline.sources import Record, Source
from byline.sources.formats import exported_kind

_NO_AUTHOR = "it names no author; say whose it is with --as"


def take_in(db: sqlite3.Connection, sources: Iterable[Source], owner: str | None, progress: Progress) -> AddReport:
    report = AddReport()
    for source in sources if owner is None else _from_one_sender(sources):
        _take_in(db, source, owner, report, progress)
    if report.skipped and not (report.added or report.merged):
        raise InputError(f"Nothing could be added. {report.skipped[0].where}: {report.skipped[0].why}.")
    return report


def _from_one_sender(sources: Iterable[Source]) -> Iterator[Source]:
    """A mailbox may hold what was received too, which is not its owner's writing."""
    senders: dict[str, str] = {}

    def checked(source: Source) -> Iterator[Record]:
        for record in source.records:
            if isinstance(record, Item) and record.kind == MAIL:
                senders.update(
                    (a.name, a.id.removeprefix("mailto:")) for a in record.authors if scheme_of(a.id) == "mailto"
                )
            if len(senders) > 1 and len(addresses := set(senders.values())) > 1:
                raise InputError(
                    f"The mail is from several people ({', '.join(sorted(addresses))}). Keep one's with --only."
                )
            yield record

    return (replace(source, records=checked(source)) for source in sources)


def _take_in(db: sqlite3.Connection, source: Source, owner: str | None, report: AddReport, progress: Progress) -> None:
    match source.file and exported_kind(source.file):
        case None if source.rows is not None:
            shards.take_in(db, source.rows, report)
        case "profiles" if source.file:
            from byline.sources.parquet import rows_of

            shards.take_in(db, rows_of(source.file.path), report)
        case "library" if source.file:
            from byline.library.archive import Restoration

            if owner is not None:
                raise InputError(f"{source.name} is a whole library, with people of its own, so it takes no --as.")
            Restoration(db, report).run(source.file)
        case "profile" if source.file:
            from byline.library import lending

            lending.take_in(db, source.file, owner, report)
        case _:
            _Intake(db, source, owner, report).run(progress)


class _Intake:
    """People are worked out last, when every spelling in the source is known."""

    def __init__(self, db: sqlite3.Connection, source: Source, owner: str | None, report: AddReport) -> None:
        self._db, self._source, self._owner, self._report = db, source, owner, report
        self._bylines: dict[str, Sequence[Author]] = {}
        self._merged: dict[str, set[tuple[int, Author]]] = {}
        self._authors: dict[Author, Author] = {}
        self._lacks_abstract: set[str] = set()

    def run(self, progress: Progress) -> None:
        for item in self._attributable():
            self._store(item)
        self._report.without_abstract += len(self._lacks_abstract)
        self._link(progress)

    def _attributable(self) -> Iterator[Item]:
        """A bibliography keeps its few unsigned entries. A source that names no one at all needs an owner."""
        unsigned: list[Item] = []
        names_someone = self._owner is not None
        for record in self._source.records:
            if isinstance(record, Skipped):
                self._report.skipped.append(record)
            elif record.authors or self._owner is not None:
                names_someone = True
                yield record
            else:
                unsigned.append(record)
        if unsigned and not (names_someone or self._source.in_folder):
            raise InputError(
                f"No record of {self._source.name} names an author. Say whose they are with --as, or person=."
            )
        for item in unsigned:
            if names_someone and item.kind == PAPER:
                self._report.without_author += 1
                yield item
            else:
                name = self._source.file.name if self._source.file else self._source.name
                self._report.skipped.append(Skipped(f"{name}: {item.id or item.title or item.text[:60]}", _NO_AUTHOR))

    def _store(self, item: Item) -> None:
        id, known = items.store(self._db, item, self._owner)
        self._report.added += known is None
        self._report.merged += known is not None
        work = known or item
        (self._lacks_abstract.add if work.kind == PAPER and not work.text else self._lacks_abstract.discard)(id)
        # Only papers are shared. A user's mail or note is theirs alone, whatever names it carries.
        is_shared = self._owner is None or item.kind == PAPER
        self._bylines[id] = [self._authors.setdefault(a, a) for a in work.authors] if is_shared else ()
        if known and is_shared:
            places = works.places_of(item.authors, work.authors)
            seats = {(place, author) for place, author in zip(places, item.authors, strict=True) if place is not None}
            self._merged.setdefault(id, set()).update(seats)

    def _link(self, progress: Progress) -> None:
        roster = Roster(self._db, self._source.name)
        owner = roster.owner(self._owner) if self._owner is not None and self._bylines else None
        # What a known paper says of its authors is learnt first, so that their other papers find them.
        taken = {id: self._confirmed(id, roster) for id in self._merged}
        free = [
            (author, id, place)
            for id, byline in self._bylines.items()
            for place, author in enumerate(byline)
            if place not in taken.get(id, ())
        ]
        person_of = roster.identify(dict.fromkeys(author for author, _, _ in free), progress)
        insert = "INSERT OR IGNORE INTO authorships VALUES (?, ?, ?)"
        changed = {person_of[a] for a, *seat in free if self._db.execute(insert, (person_of[a], *seat)).rowcount}
        if owner and self._db.executemany(insert, ((owner, id, None) for id in self._bylines)).rowcount:
            changed.add(owner)
        for id in self._merged:
            if len(taken[id]) < len(self._bylines[id]):
                self._confirmed(id, roster)
        people.touch(self._db, changed)

    def _confirmed(self, item: str, roster: Roster) -> dict[int, str]:
        """Who holds each place on a known paper's byline, once they have learnt what this source calls them."""
        holders = dict(self._db.execute("SELECT place, person FROM authorships WHERE item = ? AND place >= 0", (item,)))
        for place, author in sorted(self._merged[item], key=repr):
            if place in holders:
                roster.confirm(holders[place], author)
        return holders
