"""PDF. The title is what the first page sets in its largest type."""

import ctypes
import itertools
import math
import re
import statistics
import threading
import unicodedata
from collections.abc import Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw

from byline.core.errors import InputError
from byline.core.item import Item
from byline.sources.documents.front_page import Line, item_from, names_in
from byline.sources.file import File, Record, attempt

_PAGES_READ = 2
_CHARACTERS_A_PAGE = 20_000
_TITLE_LINES = 25  # A title is among the first so many.
_WRAP_HYPHENS = "\x02\ufffe"
_one_at_a_time = threading.Lock()  # PDFium is not thread-safe.


def read(file: File) -> Iterator[Record]:
    yield attempt(file.name, _item, file)


def _item(file: File) -> Item:
    try:
        with _one_at_a_time, pypdfium2.PdfDocument(file.path) as document:
            lines = [line for page in itertools.islice(document, _PAGES_READ) for line in _lines(page.get_textpage())]
            metadata = document.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        cause = "it is locked with a password" if "password" in str(error) else "it is damaged, or is not a PDF"
        raise InputError(cause) from error
    if not any(character.isalpha() for text, _ in lines for character in text):
        raise InputError("it has no text, as with a scan. Run it through OCR first")
    sizes = [size if len(text) > 3 else 0 for text, size in lines[:_TITLE_LINES]]
    start = end = next(number for number, size in enumerate(sizes) if size > 0.98 * max(sizes) or not any(sizes))
    if max(sizes) > 1.05 * statistics.median(size for _, size in lines):
        end += len(list(itertools.takewhile(lambda size: size > 0.98 * max(sizes), sizes[start + 1 :])))
    title = " ".join(text for text, _ in lines[start : end + 1]).rstrip("*∗† ")
    date = metadata["CreationDate"].removeprefix("D:")[:4]
    item = item_from([Line(text) for text, _ in lines[end + 1 :]], title, date=date, is_paper=True)
    authors = item.authors or names_in(metadata["Author"])
    return Item(kind=item.kind, title=item.title, text=item.text, date=item.date, authors=authors)


def _lines(page: Any) -> Iterator[tuple[str, float]]:
    """Each with the size of its type. What runs up the margin, as arXiv's stamp does, is left out."""
    text = ""
    sizes: list[float] = []
    matrix = raw.FS_MATRIX()
    count = min(page.count_chars(), _CHARACTERS_A_PAGE)
    for index in range(count + 1):
        character = chr(raw.FPDFText_GetUnicode(page, index)) if index < count else "\n"
        if character in "\r\n":
            if sizes:
                yield unicodedata.normalize("NFKC", re.sub(r"[\x00-\x08]", "", text)).strip(), max(sizes)
            text, sizes = "", []
        elif character.isspace():
            text += " "
        elif character not in _WRAP_HYPHENS:
            raw.FPDFText_GetMatrix(page, index, ctypes.byref(matrix))
            if abs(matrix.a) >= abs(matrix.b) or page.page.get_rotation():
                text += character
                sizes.append(raw.FPDFText_GetFontSize(page, index) * math.hypot(matrix.c, matrix.d))
