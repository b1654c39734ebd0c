"""Commands that fill the library and show what is in it."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from byline.cli.options import BaseUrl, Context, Home, Json, ModelName
from byline.core.errors import InputError, UnknownPersonError
from byline.core.text import excerpt

if TYPE_CHECKING:
    from byline.api import Byline

_PERSON_HELP = "An id, or any spelling of a name that fits one person."
_SKIPPED_SHOWN = 20


def add(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="BibTeX or JSON Lines, gzipped or not.")],
    person: Annotated[str | None, typer.Option("--as", metavar="PERSON", help="Credit it all to this id too.")] = None,
    json: Json = False,
    home: Home = None,
) -> None:
    """Add papers to the library."""
    from byline.api import Byline
    from byline.cli import terminal

    with terminal.Status() as status, Byline(home, progress=status) as byline:
        report = byline.add(paths, person and _owner(byline, person))
    if json:
        return terminal.show_json(asdict(report))
    terminal.warn(f"Skipped {skipped.where}: {skipped.why}." for skipped in report.skipped[:_SKIPPED_SHOWN])
    if len(report.skipped) > _SKIPPED_SHOWN:
        terminal.tell("More were skipped: --json lists them all.")
    return terminal.show(f"Added {report.added:,}, merged {report.merged:,}, skipped {len(report.skipped):,}.")


def _owner(byline: "Byline", typed: str) -> str:
    """A full name means its bearer, if the library has one. A single word is always an id."""
    try:
        return byline.person(typed).id if " " in typed else typed
    except UnknownPersonError:
        return typed


def people(json: Json = False, home: Home = None) -> None:
    """List everyone in the library."""
    from byline.api import Byline
    from byline.cli import terminal

    with Byline(home) as byline:
        everyone = byline.people()
    if json:
        terminal.show_json([{"id": person.id, "name": person.name, "items": person.items} for person in everyone])
    elif everyone:
        terminal.show_rows(("Items", "Name", "Id"), ((person.items, person.name, person.id) for person in everyone))
    else:
        terminal.tell("The library is empty. Start with `byline add FILE`.")


def history(person: Annotated[str, typer.Argument(help=_PERSON_HELP)], json: Json = False, home: Home = None) -> None:
    """List what someone wrote, oldest first."""
    from byline.api import Byline
    from byline.cli import terminal

    with Byline(home) as byline:
        items = byline.history(person)
    if json:
        terminal.show_json([{**asdict(item), "authors": [a.name or a.id for a in item.authors]} for item in items])
    else:
        rows = ((item.date or "", item.id, item.title or excerpt(item.text, 15)) for item in items)
        terminal.show_rows(("Date", "Id", "Title"), rows)


def profile(
    person: Annotated[str | None, typer.Argument(help=_PERSON_HELP)] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Everyone in the library.")] = False,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Even if the history has not changed.")] = False,
    json: Json = False,
    home: Home = None,
    model: ModelName = None,
    base_url: BaseUrl = None,
    context: Context = None,
) -> None:
    """Show someone's profile, building it if need be."""
    from byline.api import Byline
    from byline.cli import terminal
    from byline.cli.card import card

    if everyone == (person is not None):
        raise InputError("Name one person, or give --all.")
    with (
        terminal.Status() as status,
        Byline(home, model=model, base_url=base_url, context=context, progress=status) as byline,
    ):
        chosen = byline.people() if person is None else [byline.person(person)]
        profiles = byline.profiles(chosen, rebuild=rebuild)
    terminal.warn(notice for profile in profiles for notice in profile.notices)
    if json:
        terminal.show_json([asdict(profile) for profile in profiles] if everyone else asdict(profiles[0]))
    else:
        terminal.show("\n\n".join(map(card, chosen, profiles)))
