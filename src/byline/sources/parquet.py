"""Parquet, which needs the extra `byline[ray]` or pyarrow by itself."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from byline.core.errors import InputError
from byline.sources.file import File, Record, attempt
from byline.sources.rows import item_from

PROFILES_MARK = {b"byline": b"profiles"}
"""In the metadata of the files that a cluster writes."""


def read(file: File) -> Iterator[Record]:
    for number, row in enumerate(rows_of(file.path), 1):
        yield attempt(f"{file.name}, row {number}", item_from, row, file.columns)


def rows_of(path: Path, *columns: str) -> Iterator[dict[str, Any]]:
    with _opened(path) as table:
        for batch in table.iter_batches(1000, columns=columns or None):
            yield from batch.to_pylist()


def holds_profiles(path: Path) -> bool:
    with _opened(path) as table:
        return bool(PROFILES_MARK.items() <= (table.schema_arrow.metadata or {}).items())


def _opened(path: Path) -> Any:
    try:
        from pyarrow.parquet import ParquetFile

        return ParquetFile(path)
    except ImportError as error:
        raise InputError("Reading Parquet needs pyarrow. Install it, or Byline's extra `ray`.") from error
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}.") from error
