"""People, their items and their profiles, in one SQLite file."""

from byline.library.intake import File, Records, Source, sources_of
from byline.library.store import Library

__all__ = ["File", "Library", "Records", "Source", "sources_of"]
