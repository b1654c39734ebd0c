"""How the spellings of a name compare."""

import functools
import re
from typing import NamedTuple

from byline.core.text import fold

_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}


class Name(NamedTuple):
    """A name without case, accents or punctuation. Particles count among the given names."""

    family: str
    given: tuple[str, ...]

    def fits(self, other: "Name") -> bool:
        """Whether both could be one person's: "A. Okafor" fits "Ada N. Okafor", and "Abe Okafor" does not."""
        return (
            self.family == other.family
            and bool(self.given) == bool(other.given)
            and all(
                mine == theirs or mine == theirs[0] or mine[0] == theirs
                for mine, theirs in zip(self.given, other.given, strict=False)
            )
        )

    @property
    def fullness(self) -> int:
        return sum(map(len, self.given))


@functools.lru_cache(maxsize=100_000)
def parse(spelling: str) -> Name:
    """Read "First Last", "Last, First" or "Last, Jr, First"."""
    parts = [re.findall(r"[^\s.\-‐]+", re.sub("['’]", "", fold(part))) for part in spelling.split(",")]
    tokens = [token for part in reversed(parts) for token in part if token not in _SUFFIXES]
    return Name(tokens[-1], tuple(tokens[:-1])) if tokens else Name(fold(spelling), ())
