"""What the ids that sources give say of who is who."""

import re

from byline.core import names
from byline.core.item import Author, orcid_in

_SCHEMES = ("openalex", "s2", "scopus")


def scheme_of(identifier: str) -> str:
    """Who issued it. Two ids of one issuer are two people, and those of different issuers say nothing of that."""
    return identifier.partition(":")[0] if ":" in identifier else ""


def unmarked(id: str) -> str:
    """Without the mark that keeps a file's own ids apart from another's."""
    return re.sub(r"@[0-9a-f]{8}$", "", id)


def identifiers_meant_by(typed: str) -> list[str]:
    """A user types an id without its issuer, or as a link."""
    bare = typed.rpartition("/")[2]
    return [typed, f"orcid:{orcid_in(typed)}", f"mailto:{typed.lower()}", *(f"{scheme}:{bare}" for scheme in _SCHEMES)]


def may_be_one(first: Author, second: Author) -> bool:
    for one in first.identifiers:
        for other in second.identifiers:
            if scheme_of(one) == scheme_of(other) and (one != other or scheme_of(one) or not first.name):
                return one == other
    return bool(first.name) and names.parse(first.name).fits(names.parse(second.name))
