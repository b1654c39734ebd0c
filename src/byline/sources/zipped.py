"""Word and Excel files are zip archives, which can unpack to any size."""

import zipfile

from byline.core.errors import InputError
from byline.sources.file import File

MAX_UNPACKED_BYTES = 1_000_000_000


def check_unpacked_size(file: File, limit: int = MAX_UNPACKED_BYTES) -> None:
    with zipfile.ZipFile(file.path) as archive:
        if sum(part.file_size for part in archive.infolist()) > limit:
            raise InputError(f"{file.name} unpacks to more than the limit of {limit:,} bytes.")
