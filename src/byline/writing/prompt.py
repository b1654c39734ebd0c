"""Compose a prompt that fits the model's window."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from byline.core.draft import Message
from byline.core.errors import PromptTooLongError
from byline.core.item import Item
from byline.core.team import Member, Team
from byline.core.text import words
from byline.models import Model
from byline.models.budget import most_that_fit
from byline.profiling.themes import spread
from byline.writing import layouts, material
from byline.writing.inputs import Inputs
from byline.writing.material import Example, Piece, Remark
from byline.writing.method import Method
from byline.writing.task import Task

_TOKENS_A_WORD = 1.8
_OPENING_TOKENS = 8


@dataclass(frozen=True, slots=True)
class Prompt:
    task: Task
    inputs: Inputs
    team: Team
    method: Method
    messages: list[Message]
    max_tokens: int
    pieces: Sequence[Piece]

    @property
    def examples(self) -> tuple[Item, ...]:
        return tuple(piece.item for piece in self.pieces if isinstance(piece, Example))

    @property
    def sources(self) -> tuple[Item, ...]:
        """The examples or, where none fitted, the best support of each trait that did."""
        support = {id for piece in self.pieces if isinstance(piece, Remark) for id in piece.evidence[:1]}
        histories = (item for member in self.team for item in member.history.items)
        return self.examples or tuple(dict.fromkeys(item for item in histories if item.id in support))


def compose(task: Task, inputs: Inputs, team: Team, method: Method, model: Model) -> Prompt:
    """Examples and then profiles give way to the window. The user's input never does."""
    task.check(inputs)
    request = task.ask(inputs)
    layout = layouts.chat_turns if method.compact else layouts.one_message
    pieces = _pieces(task, inputs, team, method)
    max_tokens = min(task.output.max_tokens, model.window // 3)
    if inputs.words and task.output.type == "prose":
        max_tokens = round(inputs.words * _TOKENS_A_WORD) + 30
    room = model.window - max_tokens - _OPENING_TOKENS
    fitted = most_that_fit(len(pieces), lambda n: model.count(layout(task, request, team, pieces[:n])) <= room)
    if fitted < 0:
        raise PromptTooLongError(
            f"The input is too long: it takes about {model.count(layout(task, request, team, [])):,} tokens and the "
            f"reply needs {model.window - room:,}, but the model's context window holds {model.window:,}. "
            "Shorten it, or give a larger window with --context."
        )
    kept = pieces[:fitted]
    return Prompt(task, inputs, team, method, layout(task, request, team, kept), max_tokens, kept)


def _pieces(task: Task, inputs: Inputs, team: Team, method: Method) -> list[Piece]:
    pieces: list[Piece] = []
    if method.profile:
        habits, limit = (task.habits, material.TEAM_REMARKS) if method.compact else ((), None)
        pieces += material.remarks(team, task.facets, habits, limit)
    if k := task.examples.k if method.k is None else method.k:
        pieces += material.examples(team, [_ranked(member, inputs, method) for member in team], k, method.compact)
    return pieces


def _ranked(member: Member, inputs: Inputs, method: Method) -> Iterable[Item]:
    query = inputs.subject or inputs.instruction
    ranked = spread(member.history) if method.compact and not query else method.retriever(member.history, query)
    # The very paper that is being written for may be in the library, and would only be copied.
    given = [words(text) for text in (inputs.title, inputs.abstract, inputs.text) if text and method.checks]
    return (item for item in ranked if words(item.title) not in given and words(item.text) not in given)
