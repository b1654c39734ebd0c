"""Commands that show and correct profiles."""

from dataclasses import asdict
from typing import Annotated

import typer

from byline.cli.options import PERSON_HELP, BaseUrl, Context, Home, Json, ModelName
from byline.core.errors import InputError


def profile(
    person: Annotated[str | None, typer.Argument(help=PERSON_HELP)] = None,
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
