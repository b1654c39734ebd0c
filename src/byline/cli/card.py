"""A profile, for a person to read."""

from byline.core.person import Person
from byline.core.profile import FACETS, Profile
from byline.core.text import counted
from byline.profiling import describe_habits

_EVIDENCE_SHOWN = 2


def card(person: Person, profile: Profile) -> str:
    lines = [f"{person.name} ({person.id}), {counted(person.items, 'item')}"]
    for facet in FACETS:
        if traits := [trait for trait in profile.traits if trait.facet == facet]:
            lines += [
                "",
                facet.capitalize(),
                *(f"  {trait.text}  [{_support(trait.evidence)}]" for trait in traits),
            ]
    lines += ["", "Habits", *(f"  {name}: {said}" for name, said in describe_habits(profile.habits).items())]
    return "\n".join(lines)


def _support(evidence: tuple[str, ...]) -> str:
    return ", ".join(evidence[:_EVIDENCE_SHOWN]) + (", …" if len(evidence) > _EVIDENCE_SHOWN else "")
