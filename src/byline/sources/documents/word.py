"""Word's DOCX."""

from collections.abc import Iterator

import docx

from byline.core.item import Item
from byline.sources.documents.front_page import Line, item_from, names_in
from byline.sources.file import File, Record, attempt
from byline.sources.zipped import check_unpacked_size

_MAX_UNPACKED_BYTES = 300_000_000


def read(file: File) -> Iterator[Record]:
    check_unpacked_size(file, _MAX_UNPACKED_BYTES)
    yield attempt(file.name, _item, file)


def _item(file: File) -> Item:
    document = docx.Document(str(file.path))
    styled = [(p.text, (p.style.name or "").lower() if p.style else "") for p in document.paragraphs]
    title = next((text for text, style in styled if style == "title"), "")
    lines: list[Line] = []
    for text, style in styled:
        if style == "abstract" and not any(line.text.lower().startswith("abstract") for line in lines):
            lines.append(Line("Abstract"))
        if style != "title":
            lines += [Line(part, style.startswith("heading")) for part in text.split("\n")]
    item = item_from(lines, title)
    # Whoever made the file is its author only if the page names no one.
    return item if item.authors else item_from(lines, title, names_in(document.core_properties.author))
