"""How the spellings of a name compare."""

import functools
import re
from typing import NamedTuple

from byline.core.text import fold

_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}


class Name(NamedTuple):
    """A name without case, accents or punctuation. Particles count among the given names, and a suffix ends them."""

    family: str
    given: tuple[str, ...]

    def fits(self, other: "Name") -> bool:
        """Whether both could be one person's: "A. Okafor" fits "Ada N. Okafor", and "Abe Okafor" does not."""
        suffixes = _SUFFIXES.intersection((*self.given, *other.given))
        mine, theirs = self._forenames, other._forenames
        pairs = zip(mine, theirs, strict=False)
        return (
            self.family == other.family
            and bool(mine) == bool(theirs)
            and len(suffixes) < 2
            and all(one == another or one == another[0] or one[0] == another for one, another in pairs)
        )

    def joins(self, other: "Name") -> bool:
        """Whether they fit so well as to be taken for one person: "Wei Wang" is seldom "Wei-Lun Wang"."""
        shorter, longer = sorted((self._forenames, other._forenames), key=len)
        adds_a_name = any(len(name) > 1 for name in longer[len(shorter) :])
        return self.fits(other) and not (adds_a_name and len(shorter[0]) > 1)

    @property
    def fullness(self) -> int:
        return sum(map(len, self.given))

    @property
    def _forenames(self) -> list[str]:
        return [name for name in self.given if name not in _SUFFIXES]


@functools.lru_cache(maxsize=100_000)
def parse(spelling: str) -> Name:
    """Read "First Last", "Last, First" or "Last, Jr, First"."""
    parts = [re.findall(r"[^\s.\-‐]+", re.sub("['’]", "", fold(part))) for part in spelling.split(",")]
    tokens = [token for part in reversed(parts) for token in part]
    *given, family = [token for token in tokens if token not in _SUFFIXES] or [fold(spelling)]
    return Name(family, (*given, *(token for token in tokens if token in _SUFFIXES)))
