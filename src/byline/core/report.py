"""What an import, or forgetting, did."""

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


@dataclass(frozen=True, slots=True)
class Forgotten:
    """How many `items` and `drafts` were deleted, and how many `shared` items stay with the people in `kept_by`."""

    items: int = 0
    drafts: int = 0
    shared: int = 0
    kept_by: tuple[str, ...] = ()
    corrections: int = 0
    """Pins and bans that had one of a forgotten item's own words."""

    def __str__(self) -> str:
        keepers = ", ".join(self.kept_by[:5]) + (", …" if self.kept_by[5:] else "")
        kept = f" Co-authors keep {counted(self.shared, 'item')}: {keepers}." if self.shared else ""
        also = f" Pins and bans that had its words went too: {self.corrections}." if self.corrections else ""
        return f"Deleted {counted(self.items, 'item')} and {counted(self.drafts, 'draft')}.{also}{kept}"
