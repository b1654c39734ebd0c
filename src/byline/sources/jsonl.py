"""JSON Lines: one paper a line, as `id, title, abstract, year, authors[{id, name}]`."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

from byline.core.errors import InputError
from byline.core.item import PAPER, Author, Item
from byline.core.report import Skipped

MAX_LINE_CHARACTERS = 10_000_000


def read(file: TextIO, name: str) -> Iterator[Item | Skipped]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
        where = f"{name}, line {number}"
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(f"{where} is longer than the limit of {MAX_LINE_CHARACTERS:,} characters.")
        if not line.strip():
            continue
        try:
            yield _item(json.loads(line.strip("\ufeff,\r\n "), strict=False))
        except InputError as error:
            yield Skipped(where, str(error))
        except (ValueError, RecursionError) as error:
            yield Skipped(where, f"it is not valid JSON ({getattr(error, 'msg', error)})")


def _item(record: Any) -> Item:
    if not isinstance(record, dict):
        raise InputError("it is not a JSON object")
    fields = {key.strip().lower(): value for key, value in record.items()}
    year = fields.get("year")
    return Item(
        id=fields.get("id"),
        kind=str(fields.get("kind") or ("text" if "text" in fields and "abstract" not in fields else PAPER)),
        title=fields.get("title"),
        text=fields.get("abstract") or fields.get("text"),
        label=fields.get("label"),
        context=fields.get("context"),
        # A table with one missing year writes all the others as 2021.0.
        date=fields.get("date") or (f"{year:.0f}".replace("nan", "") if isinstance(year, float) else year),
        authors=[_author(author) for author in _list(fields, "authors")],
        references=[str(title) for title in _list(fields, "references")],
        keywords=[str(keyword) for keyword in _list(fields, "keywords")],
    )


def _list(fields: dict[str, Any], key: str) -> list[Any]:
    values = fields.get(key) or []
    if not isinstance(values, list):
        raise InputError(f"{key} must be a list")
    return values


def _author(entry: Any) -> Author:
    fields = entry if isinstance(entry, dict) else {"name": entry}
    return Author(fields.get("name") or "", "" if fields.get("id") is None else fields["id"])
