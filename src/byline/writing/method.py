"""A method is a named set of settings for the one pipeline."""

from dataclasses import dataclass

from byline.core.errors import InputError
from byline.retrieval import Retriever, bm25


@dataclass(frozen=True, slots=True)
class Method:
    name: str
    profile: bool = False
    k: int | None = None
    """Examples for each author, or for the whole team when `compact`. None leaves it to the task."""
    retriever: Retriever = bm25
    compact: bool = False
    """Habits, short examples as chat turns, and one allowance that the team shares by order and role."""
    notes: bool = False
    """The model's note on each example, where the task declares one."""
    select: bool = False
    """Sample and choose, where the others decode greedily."""
    checks: bool = False


METHODS = {
    method.name: method
    for method in (
        Method("zero-shot", k=0),
        Method("rag"),
        Method("paper", profile=True, notes=True),
        Method("byline", profile=True, k=12, compact=True, select=True, checks=True),
    )
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. The methods are {', '.join(METHODS)}.")
    return METHODS[name]
