"""Filling the library, and saying who is who in it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TextIO

from byline.api.resources import Resources
from byline.api.teams import Who, id_of
from byline.core.errors import InputError, ServiceError, UnknownPersonError
from byline.core.files import replacing
from byline.core.item import Item
from byline.core.person import Candidate, Person
from byline.core.progress import tracked
from byline.core.report import AddReport, Forgotten
from byline.retrieval import bm25_matches
from byline.sources import FilePath, Reading, Records, Source, sources_of
from byline.sources.file import File
from byline.sources.formats import exported_kind
from byline.sources.only import only as only_theirs
from byline.sources.services import open_service


class Histories(Resources):
    def add(
        self,
        items: Records = (),
        person: str | int | None = None,
        *,
        only: str | None = None,
        format: str | None = None,
        columns: Mapping[str, str] | None = None,
        orcid: str | None = None,
        openalex: str | None = None,
        s2: str | None = None,
        arxiv: str | None = None,
    ) -> AddReport:
        """Add files, folders, items, or an author's works from a service: all or none.

        `person` is an exact id of your own, and is credited with them all. `only` keeps one author's records.
        `columns` names the column that holds a field, where that is not its usual name.
        """
        # Fetched first, so that the library is not locked while a service takes its time.
        asked = (("openalex", orcid), ("openalex", openalex), ("s2", s2), ("arxiv", arxiv))
        fetched = [self._fetch(service, author) for service, author in asked if author is not None]
        library = self._library()
        read = (
            source
            for given in (items, fetched)
            for source in sources_of(given, self._progress, Reading(format, columns or {}))
        )
        sources: Iterable[Source] = read
        if only:
            known = library.with_id(only)
            sources = only_theirs(read, known.name, library.identifiers(known.id)) if known else only_theirs(read, only)
        return library.add(sources, None if person is None else str(person), self._progress)

    def find(self, name: str, service: str = "openalex") -> list[Candidate]:
        """The authors whom a service knows by this name."""
        if not name.strip():
            raise InputError("Give a name to look for.")
        with open_service(service, self.settings) as opened:
            return opened.find(name)

    def collect(self, file: FilePath, field: str, years: tuple[int, int], limit: int = 100, service: str = "s2") -> int:
        """Save a corpus for PSW: `limit` papers of a field, and all else that their authors wrote. Returns its size."""
        from byline.sources.services.collect import collect

        with open_service(service, self.settings) as opened:
            return collect(opened, Path(file), field, years, limit, self._progress)

    def people(self, search: str = "", *, limit: int | None = None, offset: int = 0) -> list[Person]:
        """Everyone, or those whose name or id has these words. The most prolific come first."""
        return self._library().people(search, limit, offset)

    def person(self, who: Who) -> Person:
        """By id, or by any spelling of a name that fits one person only."""
        return self._library().find(id_of(who))

    def id_for(self, typed: str) -> str:
        """The id to add under. A full name means its bearer, if the library has one. A single word is always an id."""
        try:
            return self.person(typed).id if " " in typed else typed
        except UnknownPersonError:
            return typed

    def history(self, who: Who, search: str = "") -> list[Item]:
        """Oldest first or, with `search`, only the items that match it, the best first."""
        history = self._library().history(self.person(who).id)
        return bm25_matches(history, search) if search.strip() else list(history.items)

    def merge(self, kept: Who, *others: Who) -> Person:
        """They are all one person, who keeps the first one's id and name."""
        return self._library().merge(id_of(kept), map(id_of, others))

    def split(self, who: Who, items: Sequence[str] = (), spelling: str | None = None) -> Person:
        """These items, and those signed with this spelling, are someone else's. Returns that new person."""
        return self._library().split(id_of(who), items, spelling)

    def items(self, ids: Iterable[str]) -> list[Item]:
        """Those that the library has, of a trait's or a draft's evidence."""
        return self._library().items(ids)

    def forget(self, who: Who | None = None, *, item: str | None = None, draft: str | None = None) -> Forgotten:
        """Erase a person, one item of theirs, an item from everyone, or a draft, with all that was derived from it."""
        from byline.sources.services.arxiv import clear_cache

        if (draft is None) == (who is None and item is None):
            raise InputError("Name a person or an item to forget, or else a draft alone.")
        clear_cache(self.settings)
        return self._library().forget(None if who is None else id_of(who), item, draft)

    def export(self, file: FilePath | TextIO) -> None:
        """The whole library, in a form that `add` reads back. Only an earlier export is ever overwritten."""
        if not isinstance(file, str | os.PathLike):
            return self._library().export(file)
        path = Path(file).expanduser()
        if path.exists() and path.stat().st_size and exported_kind(File(path, "")) != "library":
            raise InputError(f"{path} exists, and is not an earlier export. Give another name.")
        with replacing(path) as stream:
            return self._library().export(stream)

    def _fetch(self, service: str, author: str) -> Source:
        with open_service(service, self.settings) as opened:
            self._progress(f"Asking {service}", 0, None)
            records = list(tracked(opened.works(author), f"Asking {service}", self._progress))
        if not any(isinstance(record, Item) for record in records):
            raise ServiceError(f"{service} has no work by {author}. `byline find NAME` shows whom it knows.")
        return Source(service, records)
