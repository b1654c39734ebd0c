"""A profile that travels without its history, so that a colleague can put its owner on a team."""

import json
import sqlite3
from dataclasses import asdict, dataclass, replace

from pydantic import TypeAdapter, ValidationError

from byline.core.errors import InputError
from byline.core.item import Author
from byline.core.person import Person
from byline.core.profile import MAX_TRAIT_CHARACTERS, Habits, Profile, Trait
from byline.core.report import AddReport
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
    roster, author = Roster(db, "profile"), Author(" ".join(lent.name.split()))
    person = roster.owner(owner) if owner else roster.identify([author])[author]
    old = profiles.corrections(db, person)
    current = tuple(replace(trait, text=" ".join(trait.text.split())) for trait in lent.traits if not trait.former)
    profiles.replace_corrections(db, person, replace(old, imported=current, habits=lent.habits))
    people.touch(db, [person])
    report.added += not old.habits.items
    report.merged += bool(old.habits.items)
