"""A file that is not on disk."""

from dataclasses import dataclass
from typing import IO


@dataclass(frozen=True, slots=True)
class Upload:
    """Without a suffix to its name, its format is told from its content."""

    name: str
    content: IO[bytes]
