"""A PSW corpus as the paper's appendix A collected one: a field's papers, and then each author's own."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from byline.core.errors import InputError, ServiceError
from byline.core.item import Item
from byline.core.progress import Progress
from byline.sources.file import Record
from byline.sources.services import Service
from byline.sources.services.client import NoSuchPageError


def collect(service: Service, path: Path, field: str, years: tuple[int, int], limit: int, progress: Progress) -> int:
    """Each step is written whole and marked, so that a run which a spent quota stopped goes on from there."""
    try:
        lines = path.read_text(encoding="utf-8").split("\n")[:-1] if path.exists() else []
        kept = [json.loads(line) for line in lines]
        done = {record["collected_for"] for record in kept}
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} cannot be written, or holds something other than a collected corpus.") from error

    def keep(step: str, records: Iterable[Record]) -> None:
        found = [{"collected_for": step, **asdict(record)} for record in records if isinstance(record, Item)]
        with path.open("a", encoding="utf-8") as file:
            file.write("".join(f"{json.dumps(record)}\n" for record in found))
        kept.extend(found)

    search = f"{field} {years[0]}-{years[1]} {limit}"
    try:
        if search not in done:
            progress("Collecting papers", 0, None)
            keep(search, service.in_field(field, years, limit))
        seeds = [record for record in kept if record["collected_for"] == search]
        if not seeds:
            raise InputError(f"The service has no paper in {field!r} with an abstract and two or more authors.")
        authors = list(dict.fromkeys(author["id"] for seed in seeds for author in seed["authors"] if author["id"]))
        for number, author in enumerate(authors):
            progress("Collecting histories", number, len(authors))
            try:
                if author not in done:
                    keep(author, service.works(author))
            except NoSuchPageError:
                continue
    except ServiceError as error:
        raise ServiceError(f"{error}\nWhat was collected is in {path}. The same command goes on from there.") from error
    return len({record["id"] for record in kept})
