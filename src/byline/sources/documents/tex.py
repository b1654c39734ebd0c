"""A LaTeX manuscript."""

import re
from collections.abc import Iterator
from dataclasses import replace

from byline.core.errors import InputError
from byline.core.item import PAPER, Item
from byline.sources.dates import date_in
from byline.sources.documents.front_page import names_in
from byline.sources.file import MAX_RECORD_CHARACTERS, File, Record, attempt, too_long
from byline.sources.latex import plain

_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*)%.*\n?[ \t]*")
_INPUT = re.compile(r"\\(?:input|include)\s*\{([^{}]+)\}")
_ABSTRACT = re.compile(r"\\begin\s*\{abstract\}(.*?)\\end\s*\{abstract\}", re.DOTALL)
_ASIDES = r"thanks|footnote|inst|textsuperscript|orcid\w*|email|keywords|label|IEEE(?:\w+mark|authorblockA|membership)"
_MOST_INPUTS = 200


def read(file: File) -> Iterator[Record]:
    yield attempt(file.name, _item, file)


def _item(file: File) -> Item:
    source = _with_inputs(file)
    defined = _commands(source, r"(?:(?:re)?newcommand\*?\s*\{?|def\s*)\\([a-zA-Z]+)\}?")
    macros = {found[1]: body.replace(r"\xspace", "") for found, body, _ in defined if "#" not in body}

    def text(latex: str) -> str:
        expanded = re.sub(r"\\([a-zA-Z]+)(?:\{\})?", lambda use: macros.get(use[1], use[0]), _without_asides(latex))
        return plain(re.sub(r"\\\\(?:\[[^\]]*\])?", " ", expanded))

    def arguments(command: str) -> list[str]:
        return [body for _, body, _ in _commands(source, command)]

    title = text("".join(arguments("(?:icml)?title")[:1]))
    abstract = text(found[1] if (found := _ABSTRACT.search(source)) else "".join(arguments("abstract")[:1]))
    if not (title or (abstract and r"\documentclass" in source)):
        raise InputError(r"it has no \title, and may be only a part of a manuscript")
    blocks = (block for body in arguments("(?:icml)?author") for block in re.split(r"\\(?:and|And|AND)\b", body))
    # An author's block goes on, after a line break that no comma comes before, with where they work.
    firsts = (re.split(r"\\\\", re.sub(r",\s*\\\\", ",", _without_asides(block)))[0] for block in blocks)
    authors = [
        name for line in firsts for name in names_in(text(re.sub(r"\$[^$]*\$|\\q?quad\b", ",", line)), longest=5)
    ]
    return Item(kind=PAPER, title=title, text=abstract, authors=authors, date=date_in(" ".join(arguments("date"))))


def _with_inputs(file: File) -> str:
    """An abstract often has a file of its own. Nothing outside the manuscript's folder is read."""
    folder = file.path.resolve().parent

    def included(command: re.Match[str]) -> str:
        path = (folder / f"{command[1].strip().removesuffix('.tex')}.tex").resolve()
        is_near = path.is_relative_to(folder) and path.is_file()
        return _COMMENT.sub(r"\1", replace(file, path=path).whole()) if is_near else ""

    source = _INPUT.sub(included, _COMMENT.sub(r"\1", file.whole()), _MOST_INPUTS)
    if len(source) > MAX_RECORD_CHARACTERS:
        raise too_long(file.name)
    return source


def _commands(source: str, command: str) -> Iterator[tuple[re.Match[str], str, int]]:
    """Each use of a command, with its argument, and where that ends."""
    opening, marks = re.compile(rf"\\(?:{command})\*?\s*(?:\[[^\]]{{0,500}}\]\s*)?\{{"), re.compile(r"\\.|[{}]")
    end = 0
    while found := opening.search(source, end):
        depth = 1
        for mark in marks.finditer(source, found.end()):
            if not (depth := depth + (mark[0] == "{") - (mark[0] == "}")):
                end = mark.end()
                yield found, source[found.end() : mark.start()], end
                break
        else:
            return


def _without_asides(latex: str) -> str:
    for found, _, end in reversed(list(_commands(latex, _ASIDES))):
        latex = latex[: found.start()] + latex[end:]
    return latex
