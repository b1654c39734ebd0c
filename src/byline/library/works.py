"""When two records are one paper, and what the paper then keeps of each."""

import re
from collections.abc import Sequence
from dataclasses import replace

from byline.core import names
from byline.core.identity import may_be_one
from byline.core.item import Author, Item
from byline.core.text import length, overlap, terms, words

_TELLING_TITLE_WORDS = 4
_YEARS_IN_PRESS, _YEARS_AS_PREPRINT = 2, 5
_SAME_TEXT = 0.75  # The share of the shorter abstract's words that the longer has.
_RETITLED_TEXT, _RETITLED_TITLE = 0.8, 0.3
_SHORTEST_ABSTRACT = 20
_UNRELATED = 0.2


def title_key(title: str) -> tuple[str, ...]:
    return "".join(words(title)), *re.findall("[+#]", title)


def is_telling(title: str) -> bool:
    """Anyone may write an "Introduction"."""
    return length(title) >= _TELLING_TITLE_WORDS


def lead_of(paper: Item) -> str:
    if not paper.authors:
        return ""
    family, given = names.parse(paper.authors[0].name or paper.authors[0].id)
    return f"{family} {''.join(given)[:1]}"


def titles_are_alike(first: str, second: str) -> bool:
    """Parts 1 and 2 are alike in all else."""
    one, other = frozenset(terms(first)), frozenset(terms(second))
    numbers = [{term for term in title if re.fullmatch(r"\d+|[ivx]+", term)} for title in (one, other)]
    return overlap(one, other) >= _RETITLED_TITLE and (numbers[0] == numbers[1] or not all(numbers))


def same_paper(first: Item, second: Item, is_owned: bool) -> bool:
    """One user's own paper is never replaced by another's different text."""
    same_title = title_key(first.title or first.text) == title_key(second.title or second.text)
    if same_title and (first.text, first.date, first.authors) == (second.text, second.date, second.authors):
        return not (first.doi and second.doi) or first.doi == second.doi or bool(first.text) or is_telling(first.title)
    shorter, longer = sorted((set(words(first.text)), set(words(second.text))), key=len)
    texts_agree = len(shorter & longer) >= _SAME_TEXT * len(shorter)
    shares_an_author = any(place is not None for place in places_of(second.authors, first.authors))
    if first.doi and first.doi == second.doi:
        # A book's chapters may all carry its DOI.
        is_alike = same_title or (shares_an_author and titles_are_alike(first.title, second.title))
        return is_alike and (texts_agree or not is_owned)
    if not shares_an_author:
        return False
    years_apart = abs(int(first.date[:4]) - int(second.date[:4])) if first.date and second.date else 0
    if first.preprint != second.preprint and years_apart <= _YEARS_AS_PREPRINT:
        if same_title:
            return texts_agree or (is_telling(first.title) and not is_owned)
        texts_alike = overlap(frozenset(shorter), frozenset(longer)) >= _RETITLED_TEXT
        return len(shorter) >= _SHORTEST_ABSTRACT and texts_alike and titles_are_alike(first.title, second.title)
    if not same_title:
        return False
    if first.doi and second.doi and not (first.preprint or (shorter and texts_agree)):
        return False
    if not is_telling(first.title):
        return texts_agree and not years_apart
    fewer, more = sorted((set(terms(first.text)), set(terms(second.text))), key=len)
    are_unrelated = len(fewer) >= _SHORTEST_ABSTRACT / 2 and len(fewer & more) < _UNRELATED * len(fewer)
    return years_apart <= _YEARS_IN_PRESS and (texts_agree or not (years_apart or is_owned or are_unrelated))


def richer(known: Item, new: Item) -> Item:
    """The fuller of each field. The published version's title and date replace the preprint's."""
    first, second = (new, known) if known.preprint and not new.preprint else (known, new)
    refines_date = (second.date or "").startswith(first.date or "")
    return replace(
        first,
        id=known.id,
        text=max(first.text, second.text, key=len),
        label=first.label or second.label,
        context=first.context or second.context,
        date=second.date if refines_date else first.date,
        authors=_joined(known.authors, new.authors),
        references=max(known.references, new.references, key=len),
        keywords=max(known.keywords, new.keywords, key=len),
        doi=first.doi or second.doi,
    )


def places_of(authors: Sequence[Author], byline: Sequence[Author]) -> list[int | None]:
    """Where a byline has each of these authors, in any spelling. No place is given twice."""
    free = dict(enumerate(byline))
    places: list[int | None] = [None] * len(authors)
    for matches in (Author.__eq__, may_be_one):
        for number, author in enumerate(authors):
            if places[number] is None:
                places[number] = place = next((n for n, other in free.items() if matches(author, other)), None)
                free.pop(-1 if place is None else place, None)
    return places


def _joined(known: Sequence[Author], new: Sequence[Author]) -> tuple[Author, ...]:
    byline = list(known)
    for author, place in zip(new, places_of(new, known), strict=True):
        if place is None:
            byline.append(author)
        else:
            old = byline[place]
            name = max(old.name, author.name, key=lambda name: names.parse(name).fullness)
            byline[place] = Author(name, old.id or author.id, old.orcid or author.orcid)
    return tuple(byline)
