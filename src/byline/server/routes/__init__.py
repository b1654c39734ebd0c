"""The HTTP API. Nothing here takes a path on the server, or a URL to fetch."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

Entry = TypeVar("Entry")

Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Search = Annotated[str, Query(max_length=1000)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Seat(Body):
    person: str
    role: str = Field("", max_length=100, description="lead, advisor, contributor, new, or any text")


class Team(Body):
    by: list[str | Seat] = Field([], description="The authors, in order")

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(self) | {"by": self.seats}

    @property
    def seats(self) -> list[tuple[str, str]]:
        return [(seat, "") if isinstance(seat, str) else (seat.person, seat.role) for seat in self.by]


class Page(BaseModel, Generic[Entry]):
    items: list[Entry]
    next_offset: int | None


def page(from_offset: Sequence[Entry], limit: int, offset: int) -> dict[str, object]:
    """One entry more than `limit` shows that there is another page."""
    return {"items": from_offset[:limit], "next_offset": offset + limit if len(from_offset) > limit else None}
