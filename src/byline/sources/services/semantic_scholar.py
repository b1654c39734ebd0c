"""Semantic Scholar's Graph API."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from byline.core.errors import InputError
from byline.core.item import PAPER, Author, Item
from byline.core.person import CANDIDATES, SAMPLE_TITLES, Candidate
from byline.settings import Settings
from byline.sources.dates import date_in
from byline.sources.file import Record, attempt
from byline.sources.papers import is_preprint, without_markup
from byline.sources.services.client import Client

_PAGE = 500  # With abstracts, a larger page can pass the service's limit on an answer's size.
_FIELDS = "title,abstract,year,publicationDate,authors,externalIds,venue"
_FIELDS_OF_STUDY = (
    "Agricultural and Food Sciences, Art, Biology, Business, Chemistry, Computer Science, Economics, Education, "
    "Engineering, Environmental Science, Geography, Geology, History, Law, Linguistics, Materials Science, "
    "Mathematics, Medicine, Philosophy, Physics, Political Science, Psychology, Sociology"
)


class SemanticScholar:
    def __init__(self, settings: Settings) -> None:
        self._client = Client(
            "Semantic Scholar", settings.s2, {"x-api-key": settings.s2.key or ""}, 1, settings.timeout
        )

    def find(self, name: str) -> list[Candidate]:
        fields = "name,affiliations,paperCount,papers.title"
        # A hyphenated term matches nothing.
        page = self._client.json("/author/search", query=name.replace("-", " "), fields=fields, limit=CANDIDATES)
        return [_candidate(author) for author in (page["data"] or ())[:CANDIDATES]]

    def works(self, author: str) -> Iterator[Record]:
        if not (id := re.search(r"(?:^|[/:])(\d+)/?$", author.strip())):
            raise InputError(f"{author!r} is not a Semantic Scholar author id, which is a number.")
        offset = 0
        while True:
            page = self._client.json(f"/author/{id[1]}/papers", fields=_FIELDS, limit=_PAGE, offset=offset)
            yield from (attempt(paper["paperId"], _item, paper) for paper in page["data"] or () if paper)
            if (page.get("next") or 0) <= offset:
                return
            offset = page["next"]

    def in_field(self, field: str, years: tuple[int, int], limit: int) -> Iterator[Record]:
        """A `field` that is not one of the service's own, such as software engineering, is searched for."""
        known = {name.lower(): name for name in _FIELDS_OF_STUDY.split(", ")}.get(field.lower())
        found = self._search({"fieldsOfStudy": known} if known else {"query": f'"{field}"'}, years)
        for paper in itertools.islice((p for p in found if p.get("abstract") and len(p["authors"]) > 1), limit):
            cited = self._client.json(f"/paper/{paper['paperId']}/references", fields="title", limit=1000)["data"]
            titles = [title for row in cited or () if (title := row["citedPaper"].get("title"))]
            yield attempt(paper["paperId"], _item, paper, titles)

    def close(self) -> None:
        self._client.close()

    def _search(self, wanted: dict[str, str], years: tuple[int, int]) -> Iterator[Any]:
        while True:
            page = self._client.json("/paper/search/bulk", fields=_FIELDS, year=f"{years[0]}-{years[1]}", **wanted)
            yield from page["data"] or ()
            if page.get("token") in (None, wanted.get("token")):
                return
            wanted["token"] = page["token"]


def _candidate(author: Mapping[str, Any]) -> Candidate:
    titles = tuple(paper["title"] for paper in (author.get("papers") or ())[:SAMPLE_TITLES])
    affiliation = "; ".join(author.get("affiliations") or ())
    return Candidate("s2", author["authorId"], author["name"], affiliation, author.get("paperCount") or 0, titles)


def _item(paper: Mapping[str, Any], references: Sequence[str] = ()) -> Item:
    doi = (paper.get("externalIds") or {}).get("DOI")
    return Item(
        id=paper["paperId"],
        kind=PAPER,
        title=without_markup(paper.get("title")),
        text=without_markup(paper.get("abstract")),
        date=date_in(paper.get("publicationDate") or paper.get("year")),
        authors=[
            Author(author["name"], f"s2:{author['authorId']}" if author.get("authorId") else "")
            for author in paper.get("authors") or ()
            if author.get("name")
        ],
        references=references,
        doi=doi,
        preprint=is_preprint(paper.get("venue"), doi),
    )
