"""Markdown and plain text."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from byline.core.item import PAPER, Item
from byline.sources.bylines import authors_in
from byline.sources.dates import date_in
from byline.sources.documents.front_page import Line, item_from
from byline.sources.file import File, Record, attempt

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_UNDERLINED = re.compile(r"^(\S.*)\n(?:={3,}|-{3,})[ \t]*$", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|`)(?=\S)([^\n]{1,300}?)(?<=\S)\1(?![\w*])")
_LINK = re.compile(r"(!?)\[([^\]\n]{0,300})\]\([^)\n]{0,2000}\)")


def read_plain(file: File) -> Iterator[Record]:
    yield attempt(file.name, item_from, [Line(line) for line in file.whole().splitlines()])


def read_markdown(file: File) -> Iterator[Record]:
    yield attempt(file.name, _from_markdown, file.whole())


def _from_markdown(text: str) -> Item:
    fields: dict[str, Any] = {}
    if (front := _FRONT_MATTER.match(text)) and (declared := _yaml(front[1])):
        fields, text = declared, text[front.end() :]
    text = _LINK.sub(lambda link: "" if link[1] else link[2], _EMPHASIS.sub(r"\2", _UNDERLINED.sub(r"# \1", text)))
    lines = [Line(re.sub(r"^(?:#+|>)\s", "", line), bool(re.match(r"#+\s", line))) for line in text.splitlines()]
    listed = fields.get("author") or fields.get("authors") or []
    entries = (
        [entry.get("name") if isinstance(entry, dict) else entry for entry in listed]
        if isinstance(listed, list)
        else [listed]
    )
    authors = [author.name for entry in entries if isinstance(entry, str) for author in authors_in(entry)]
    title, abstract, date = (
        value if isinstance(value := fields.get(key), str) else "" for key in ("title", "abstract", "date")
    )
    if abstract:
        return Item(kind=PAPER, title=title, text=" ".join(abstract.split()), authors=authors, date=date_in(date))
    return item_from(lines, title, authors, date)


def _yaml(source: str) -> dict[str, Any]:
    """Every value stays text. What is not YAML was only a rule across the page."""
    try:
        fields = yaml.load(source, yaml.BaseLoader)
    except yaml.YAMLError:
        return {}
    return {str(key).lower(): value for key, value in fields.items()} if isinstance(fields, dict) else {}
