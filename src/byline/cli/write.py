"""The command that writes a draft."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from byline.cli.completion import tasks_like
from byline.cli.options import Authors, BaseUrl, Context, Home, Json, ModelName, References, Seed, TextReader
from byline.core.draft import Draft
from byline.core.text import counted, excerpt

if TYPE_CHECKING:
    from byline.writing import InputArguments

_SOURCES_SHOWN = 6


def write(
    task: Annotated[str, typer.Argument(help="One of those that `byline tasks` lists.", autocompletion=tasks_like)],
    by: Authors = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The paper's title.")] = "",
    abstract: Annotated[str, typer.Option(metavar="TEXT", help="The paper's abstract.")] = "",
    question: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="A research question. Repeatable.")] = None,
    reference: References = None,
    text: Annotated[str, typer.Option(metavar="TEXT", help="Notes, results or a rough draft.")] = "",
    option: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="A choice, for tasks that choose.")] = None,
    instruction: Annotated[str, typer.Option(metavar="TEXT", help="How, or what, to write.")] = "",
    words: Annotated[int | None, typer.Option(metavar="N", help="The most words that a draft may have.")] = None,
    n: Annotated[int | None, typer.Option("-n", metavar="N", help="How many drafts, the best first.")] = None,
    method: Annotated[str, typer.Option(metavar="NAME", help="byline, paper, rag or zero-shot.")] = "byline",
    retriever: Annotated[
        str | None, typer.Option(metavar="NAME", help="bm25, dense, hybrid, recency or random.")
    ] = None,
    history: Annotated[
        list[Path] | None,
        typer.Option("--from", metavar="PATH", help="Read the history from here, and store nothing."),
    ] = None,
    seed: Seed = 0,
    show_prompt: Annotated[bool, typer.Option("--show-prompt", help="Show the prompt, and write no draft.")] = False,
    json: Json = False,
    home: Home = None,
    model: ModelName = None,
    base_url: BaseUrl = None,
    context: Context = None,
) -> None:
    """Write a draft in a team's voice.

    Any TEXT may be @file, or - for standard input.
    """
    from byline.api import Byline
    from byline.api.teams import typed_seats
    from byline.cli import terminal

    read = TextReader()
    inputs: InputArguments = {
        "title": read.text(title),
        "abstract": read.text(abstract),
        "text": read.text(text),
        "questions": read.entries(question),
        "references": read.references(reference),
        "options": read.entries(option),
        "instruction": read.text(instruction),
        "words": words,
    }
    team = typed_seats(by)
    with (
        terminal.Status() as status,
        Byline(home, model=model, base_url=base_url, context=context, progress=status) as byline,
    ):
        if show_prompt:
            messages = byline.prompt(task, team, method=method, retriever=retriever, history=history or None, **inputs)
        else:
            on_text = status.draft if terminal.messages.is_terminal else None
            draft = byline.write(
                task,
                team,
                method=method,
                retriever=retriever,
                history=history or None,
                n=n,
                seed=seed,
                on_text=on_text,
                **inputs,
            )
    if not show_prompt:
        _show(draft, json)
    elif json:
        terminal.show_json({"messages": messages})
    else:
        terminal.show("\n\n".join(f"[{message['role']}]\n{message['content']}" for message in messages))


def _show(draft: Draft, json: bool) -> None:
    from byline.cli import terminal

    if json:
        shown = {name: getattr(draft, name) for name in ("id", "text", "alternatives", "evidence", "notices")}
        terminal.show_json({**shown, "usage": asdict(draft.usage)})
    else:
        texts = (draft.text, *draft.alternatives)
        terminal.show(("\n\n" if "\n" in draft.text or len(draft.text) > 200 else "\n").join(texts))
        if draft.sources:
            terminal.tell(f"\nDrew on {counted(len(draft.sources), 'item')}:")
            for item in draft.sources[:_SOURCES_SHOWN]:
                terminal.tell(f"  {item.title or excerpt(item.text, 12)}  [{item.id}]")
            if len(draft.sources) > _SOURCES_SHOWN:
                terminal.tell("  … --json lists them all.")
        if draft.id:
            terminal.tell(f"Teach it: byline feedback {draft.id} --accept, --reject or --edit TEXT")
    terminal.warn(draft.notices)
