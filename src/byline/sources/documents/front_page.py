"""The title, authors and abstract among the first lines of a document."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from byline.core import names
from byline.core.item import PAPER, Item
from byline.core.text import length
from byline.sources.dates import date_in

_LONGEST_TITLE = 30
_LONGEST_ABSTRACT = 600
_SHORTEST_PARAGRAPH = 30
_FRONT_LINES = 120
_ABSTRACT = re.compile(
    r"(?:(?i:a ?b ?s ?t ?r ?a ?c ?t|summary|zusammenfassung|résumé|resumen)|摘\s*要)"
    r"(?:\s*[:：.—–-]+\s*|\s*$|\s+(?=[A-Z]))"
)
_AFTER_ABSTRACT = re.compile(
    r"""(?:(?:\d|I)\.?\s*)?(?:Introduction|INTRODUCTION)\s*$ | (?:1|I)\.?\s+[A-Z][^.,]{2,50}$ | (?:©|[∗*†]\s?[A-Z])
      | (?:(?i:key\ ?words|index\ terms)|关键词)\s*(?:[:：.—–-]|$|\ [A-Z])
      | (?i:ccs\ concepts|acm\ reference|categories\ and\ subject)""",
    re.VERBOSE,
)
_AFFILIATION = re.compile(
    r"universi|institut|departm|dept|school|college|laborator|\blabs?\b|cent(?:er|re)|faculty|academy|research|hospital"
    r"|\b(?:inc|ltd|tech|corp|gmbh|group|google|microsoft|ai|science|sciences|engineering|draft|report|anonymous)\b",
    re.IGNORECASE,
)
_BETWEEN_NAMES = re.compile(r"[,;·•|\t\d*∗†‡§¶♠♣♦♥⋆¹²³⁴]+|\s(?:and|&)\s|^and\s|\s{2,}")
_AROUND_NAMES = re.compile(
    r"^\s*(?:By|Authors?:)\s+|(?<=\w) [a-h](?=,|\s*$|\s+and )"
    r"|, ?(?:Ph\.?D|M\.?D|MPH|M?Sc|MS|RN|(?:\w+ )?(?:Member|Fellow), IEEE)\b\.?"
)


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    is_heading: bool = False


def item_from(
    lines: Sequence[Line], title: str = "", authors: Sequence[str] = (), date: object = None, is_paper: bool = False
) -> Item:
    """`lines` follow the title, if that is known. With no abstract, a paper keeps its opening, and a note is whole."""
    lines = list(itertools.dropwhile(lambda line: not line.text.strip(), lines))
    if not title and _opens_with_title(lines):
        title, lines = re.sub(r"^Title:\s*", "", lines[0].text.strip()), lines[1:]
    start = next((n for n, line in enumerate(lines[:_FRONT_LINES]) if _opens_abstract(line.text, is_paper)), None)
    if start is None and not is_paper:
        signed = lines and re.match(r"\s*(?:By|Authors?:)\s+(.+)", next((n.text for n in lines if n.text.strip()), ""))
        text = "\n".join(line.text for line in lines)
        return Item(
            title=title, text=text, authors=authors or names_in(signed[1] if signed else ""), date=date_in(date)
        )
    if start is None:
        start = _first_paragraph(lines)
    authors = authors or _authors_among([line.text for line in lines[:start]])
    return Item(kind=PAPER, title=title, text=_abstract(lines[start:]), authors=authors, date=date_in(date))


def names_in(line: str, longest: int = 3) -> list[str]:
    """The people on a line that holds nothing else. A name longer than `longest` may well be two."""
    parts = [part.strip() for part in _BETWEEN_NAMES.split(_AROUND_NAMES.sub("", line))]
    people = [part for part in parts if len(part) > 1]
    return people if all(_is_name(person, longest) for person in people) else []


def _is_name(part: str, longest: int) -> bool:
    words = [word for word in part.split() if word not in names.PARTICLES]
    spelt_out = [word for word in words if not (word.endswith(".") and len(word) < 7)]
    is_shaped = all(word[0].isupper() and re.fullmatch(r"[\w.'’\u0300-\u036f-]+", word) for word in words)
    return len(words) > 1 and 1 <= len(spelt_out) <= longest and is_shaped and not _AFFILIATION.search(part)


def _authors_among(lines: Sequence[str]) -> list[str]:
    """Names stand first, or after another author's e-mail address. What follows an affiliation is its town."""
    found: list[str] = []
    may_be_names = True
    for line in filter(str.strip, lines):
        people = names_in(line) if may_be_names else []
        found += people
        may_be_names = bool(people) or "@" in line or not (found or _AFFILIATION.search(line))
    return list(dict.fromkeys(found))


def _opens_with_title(lines: Sequence[Line]) -> bool:
    if not lines or _opens_abstract(lines[0].text, False):
        return False
    first, rest = lines[0].text.strip(), [line.text.strip() for line in lines[1:]]
    is_set_apart = any(rest) and not rest[0][:1].islower() and not first.endswith((".", ",", ":"))
    return lines[0].is_heading or (is_set_apart and length(first) <= _LONGEST_TITLE)


def _opens_abstract(line: str, is_paper: bool) -> bool:
    """A note may well have a summary, or a sentence about abstract art, and is no paper for that."""
    marker = _ABSTRACT.match(line := line.strip())
    is_a_heading = marker and (marker[0] == line or not marker[0].strip().isalpha() or marker[0].isupper())
    return bool(marker) and (is_paper or (bool(is_a_heading) and not line.lower().startswith("summary")))


def _first_paragraph(lines: Sequence[Line]) -> int:
    """Where running prose begins: lines that are mostly in lower case."""

    def is_prose(line: Line) -> bool:
        words = line.text.split()
        return len(words) > 5 and "@" not in line.text and 2 * sum(word.islower() for word in words) > len(words)

    return next((number for number, line in enumerate(lines) if is_prose(line)), len(lines))


def _abstract(lines: Sequence[Line]) -> str:
    kept: list[str] = []
    words = 0
    for number, line in enumerate(lines):
        text = line.text.strip()
        if number == 0 and (marker := _ABSTRACT.match(text)):
            text = text[marker.end() :]
        elif words and (line.is_heading or _AFTER_ABSTRACT.match(text) or _is_new_section(text, kept, words)):
            break
        kept.append(text)
        if (words := words + length(text)) > _LONGEST_ABSTRACT:
            break
    return " ".join(" ".join(kept).split())


def _is_new_section(text: str, before: Sequence[str], words: int) -> bool:
    """A few words alone after a blank line."""
    return words > _SHORTEST_PARAGRAPH and not before[-1] and 0 < length(text) < 6 and text[-1] not in ".:"
