"""From the ways in which a caller names people, to a team with its histories."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from byline.core.errors import InputError
from byline.core.history import History
from byline.core.person import Person
from byline.core.profile import Profile
from byline.core.team import Member, with_default_roles
from byline.library import Library

Who = str | int | Person
By = Who | Sequence[Who | tuple[Who, str]]
"""One person, or people in byline order, each alone or with a role. The role "new" marks someone with no history."""

MAX_TEAM = 100
_NEW = re.compile(r"\s*new\b[\s,:]*", re.IGNORECASE)


class Seat(NamedTuple):
    who: str
    role: str = ""
    is_new: bool = False


def id_of(who: Who) -> str:
    return who.id if isinstance(who, Person) else str(who)


def typed_seats(by: Sequence[str] | None) -> list[tuple[str, str]]:
    """From PERSON or PERSON:ROLE."""
    return [(person.strip(), role) for person, _, role in (seat.partition(":") for seat in by or ())]


def seats_of(by: By | None) -> list[Seat]:
    entries = [] if by is None else by if isinstance(by, Iterable) and not isinstance(by, str) else [by]
    pairs = (entry if isinstance(entry, tuple | list) else (entry, "") for entry in entries)
    seats = [
        Seat(id_of(who), role[new.end() :], True)
        if role and (new := _NEW.match(role))
        else Seat(id_of(who), role or "")
        for who, role in pairs
        if who is not None
    ]
    if len(seats) > MAX_TEAM:
        raise InputError(f"A team may have at most {MAX_TEAM} members.")
    return seats


def team_of(library: Library, seats: Sequence[Seat], exactly: bool = False) -> list[Member]:
    """`exactly` takes ids alone, and passes over those that the library does not know."""
    members = []
    for seat in seats:
        if seat.is_new:
            members.append(Member("", History(), seat.who, seat.role))
        elif person := library.with_id(seat.who) if exactly else library.find(seat.who):
            if any(member.id == person.id for member in members):
                raise InputError(f"{person.name} is on the byline twice.")
            members.append(replace(member_of(library, person), role=seat.role))
    roles = with_default_roles(member.role for member in members)
    return [replace(member, role=role) for member, role in zip(members, roles, strict=True)]


def member_of(library: Library, person: Person) -> Member:
    # A caller's id is no name, and may be an address that a model should not see.
    name = person.name if person.name != person.id or " " in person.id else ""
    return Member(person.id, library.history(person.id), name)


def profiled(team: Sequence[Member], profiles: Sequence[Profile]) -> list[Member]:
    return [replace(member, profile=profile) for member, profile in zip(team, profiles, strict=True)]
