"""How long work reports on itself, without knowing who is watching."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Thing = TypeVar("Thing")

Progress = Callable[[str, int, int | None], None]
"""Called with what is being done, how much of it is done, and how much there is, if that is known."""


def silent(doing: str, done: int, total: int | None) -> None:
    """Report to no one."""


def tracked(things: Iterable[Thing], doing: str, progress: Progress) -> Iterator[Thing]:
    done = 0
    for done, thing in enumerate(things, 1):
        if done % 500 == 0:
            progress(doing, done, None)
        yield thing
    progress(doing, done, done)
