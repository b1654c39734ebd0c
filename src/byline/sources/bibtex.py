"""BibTeX and BibLaTeX."""

import contextlib
import datetime
import logging
import re
from collections.abc import Iterator, Mapping
from typing import TextIO

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names
from bibtexparser.model import Block, Entry, ParsingFailedBlock, String

from byline.core.errors import InputError
from byline.core.item import PAPER, Item
from byline.core.report import Skipped
from byline.sources.latex import plain

MAX_FILE_CHARACTERS = 500_000_000
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NOBODY = re.compile(r"(?:^|\s)(?:others|et\.? al\.?)$", re.IGNORECASE)

# What the parser would log, we report with the file's name.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def read(file: TextIO, name: str) -> Iterator[Item | Skipped]:
    text = file.read(MAX_FILE_CHARACTERS + 1)
    if len(text) > MAX_FILE_CHARACTERS:
        raise InputError(f"{name} is longer than the limit of {MAX_FILE_CHARACTERS:,} characters.")
    blocks = [_recovered(block) for block in parse_string(text, parse_stack=[]).blocks]
    strings: dict[str, str] = {}
    for block in blocks:
        where = f"{name}, line {(block.start_line or 0) + 1}"
        if isinstance(block, String):
            strings[block.key.lower()] = _value(block.value, strings)
        elif isinstance(block, ParsingFailedBlock):
            cause = getattr(block.error, "abort_reason", block.error)
            yield Skipped(where, f"the entry is malformed ({str(cause).strip()})")
        elif isinstance(block, Entry):
            try:
                yield _item(block, strings)
            except InputError as error:
                yield Skipped(where, str(error))
            except RecursionError:
                yield Skipped(where, "its braces are nested too deeply")


def _recovered(block: Block) -> Block:
    """A repeated key or field is no reason to lose an entry."""
    return getattr(block, "ignore_error_block", None) or block


def _value(raw: str, strings: Mapping[str, str]) -> str:
    """Join the parts of `name # " and " # {more}`, looking up those that are @string names."""
    parts, start, depth, quoted = [], 0, 0, False
    for mark in re.finditer(r'\\.|[{}"#]', raw):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not (depth or quoted):
            parts.append(raw[start : mark.start()].strip())
            start = mark.end()
    parts.append(raw[start:].strip())
    return "".join(part[1:-1] if part[:1] in '{"' else strings.get(part.lower(), part) for part in parts)


def _item(entry: Entry, strings: Mapping[str, str]) -> Item:
    raw = {field.key.lower(): field.value for field in reversed(entry.fields)}

    def field(key: str) -> str:
        return _value(raw.get(key, ""), strings)

    names = (_name(name) for name in split_multiple_persons_names(" ".join(field("author").split())))
    keywords = re.split("[;,]", plain(field("keywords")))
    return Item(
        id=entry.key,
        kind=PAPER,
        title=": ".join(filter(None, (plain(field("title")), plain(field("subtitle"))))),
        text=plain(field("abstract")),
        date=_date(field("date") or field("year"), field("month")),
        authors=[name for name in names if name],
        keywords=[keyword.strip() for keyword in keywords if keyword.strip()],
    )


def _name(written: str) -> str:
    """As "First von Last Jr". It is split before it is decoded, since braces hold its parts together."""
    parts = parse_single_name_into_parts(_NOBODY.sub("", written).strip(" ,"), strict=False)
    return plain(" ".join([*parts.first, *parts.von, *parts.last, *parts.jr]))


def _date(date: str, month: str) -> str | None:
    """As much of it as is a date. "In press" is none."""
    if not (year := re.search(r"(?<!\d)[12]\d{3}(?!\d)", date)):
        return None
    with contextlib.suppress(ValueError):
        return datetime.date.fromisoformat(date[:10]).isoformat()
    iso_month = re.match(r"\d{4}-(\d\d)\b", date)
    month = iso_month[1] if iso_month else month.strip("{} ").lower()
    number = _MONTHS.index(month[:3]) + 1 if month[:3] in _MONTHS else int(month) if month.isdecimal() else 0
    return f"{year[0]}-{number}" if 1 <= number <= 12 else year[0]
