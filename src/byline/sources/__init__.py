"""One reader for each format. Each yields an Item, or a Skipped, for every record."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

from byline.core.errors import InputError
from byline.core.item import Item
from byline.core.report import Skipped
from byline.sources import bibtex, jsonl

Reader = Callable[[TextIO, str], Iterator[Item | Skipped]]

READERS: dict[str, Reader] = {
    ".bib": bibtex.read,
    ".bibtex": bibtex.read,
    ".jsonl": jsonl.read,
    ".ndjson": jsonl.read,
}


def read(path: Path) -> Iterator[Item | Skipped]:
    """The records of a file, which may be gzipped. A file that gives no item is an error."""
    name = path.name.lower()
    reader = READERS.get(Path(name.removesuffix(".gz")).suffix)
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if not reader or path.is_dir():
        raise InputError(f"{path} is not a BibTeX (.bib) or JSON Lines (.jsonl) file, plain or gzipped.")
    has_item, first_problem = False, ""
    try:
        with (gzip.open if name.endswith(".gz") else open)(path, "rt", encoding="utf-8-sig") as file:
            for record in reader(file, str(path)):
                if isinstance(record, Item):
                    has_item = True
                elif not first_problem:
                    first_problem = f" {record.where}: {record.why}."
                yield record
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save or export it as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {error}.") from error
    if not has_item:
        raise InputError(f"{path} holds no usable record.{first_problem}")
