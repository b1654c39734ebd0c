"""A profile that travels without its history, so that a colleague can put its owner on a team."""

import json
import sqlite3
from dataclasses import asdict, dataclass, replace

from pydantic import TypeAdapter, ValidationError

from byline.core.errors import InputError
from byline.core.person import Person
from byline.core.profile import MAX_TRAIT_CHARACTERS, Habits, Profile, Trait
from byline.core.report import AddReport
from byline.core.text import words
from byline.library import people, profiles
from byline.library.roster import Roster
from byline.sources.file import File

FORMAT = 1


@dataclass(frozen=True, slots=True)
class _Lent:
    format: int
    name: str
    habits: Habits
    traits: list[Trait]


def as_json(person: Person, profile: Profile) -> str:
    """It names no item, and not what was banned."""
    traits = [{"facet": t.facet, "text": t.text, "pinned": t.pinned, "former": t.former} for t in profile.traits]
    lent = {
        "byline": "profile",
        "format": FORMAT,
        "name": person.name,
        "habits": asdict(profile.habits),
        "traits": traits,
    }
    return json.dumps(lent, indent=2, ensure_ascii=False)


def take_in(db: sqlite3.Connection, file: File, owner: str | None, report: AddReport) -> None:
    """It replaces any profile that was imported for the same person before."""
    try:
        lent = TypeAdapter(_Lent).validate_json(file.whole())
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{file.name} is a damaged profile. {'.'.join(map(str, problem['loc']))}: {problem['msg']}."
        ) from error
    if lent.format > FORMAT:
        raise InputError(f"{file.name} is from a newer Byline. Upgrade Byline.")
    if not lent.name.strip() or any(len(trait.text) > MAX_TRAIT_CHARACTERS for trait in lent.traits):
        raise InputError(f"{file.name} has no name, or a trait of over {MAX_TRAIT_CHARACTERS} characters.")
    name = " ".join(lent.name.split())
    person = Roster(db, "").owner(owner) if owner else _stand_in_for(db, name)
    old = profiles.corrections(db, person)
    current = tuple(replace(trait, text=" ".join(trait.text.split())) for trait in lent.traits if not trait.former)
    profiles.replace_corrections(
        db,
        person,
        replace(old, pins=(*old.pins, *(t for t in current if t.pinned)), imported=current, habits=lent.habits),
    )
    people.touch(db, [person])
    report.added += not old.habits.items
    report.merged += bool(old.habits.items)


def _stand_in_for(db: sqlite3.Connection, name: str) -> str:
    """Never someone with a history, who may be only a namesake. `--as` or a merge says that they are the same."""
    id = f"profile.{'-'.join(words(name))}"
    if not ((known := people.with_id(db, id)) and known.name == name):
        id = people.create(db, id, name)
        people.learn(db, id, name)
    return id
