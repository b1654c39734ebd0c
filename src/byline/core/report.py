"""What an import did."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Skipped:
    where: str
    why: str


@dataclass(slots=True)
class AddReport:
    """Every record is counted once: as new, as one that the library already had, or as skipped."""

    added: int = 0
    merged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
