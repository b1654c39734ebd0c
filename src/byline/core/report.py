"""What an import did."""

from dataclasses import dataclass, field

from byline.core.text import counted


@dataclass(frozen=True, slots=True)
class Skipped:
    where: str
    why: str


@dataclass(slots=True)
class AddReport:
    """Every record is counted once: as new, as one that the library already had, or as skipped.

    Of the papers that were kept, some may be `without_abstract`, and some `without_author`, in no one's history.
    """

    added: int = 0
    merged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    without_abstract: int = 0
    without_author: int = 0

    def __str__(self) -> str:
        lines = [f"Added {self.added:,}, merged {self.merged:,}, skipped {len(self.skipped):,}."]
        if self.without_abstract:
            lines.append(f"No abstract: {counted(self.without_abstract, 'paper')}. Titles alone make thinner profiles.")
        if self.without_author:
            lines.append(f"No author: {counted(self.without_author, 'paper')}, kept but in no one's history.")
        return "\n".join(lines)
