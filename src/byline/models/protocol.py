"""What the rest of Byline may ask of a model."""

import contextvars
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeVar

from byline.core.draft import Message, Usage

if TYPE_CHECKING:
    import numpy as np

Vectors: TypeAlias = "np.typing.NDArray[np.float32]"
OnText = Callable[[str], bool]
"""Hears a reply so far, each time that it grows, and returns whether to go on."""


@dataclass(frozen=True, slots=True)
class Request:
    """Where the back end allows, `opening` starts the reply, `stop` ends it, and `one_of` is all that it can be."""

    messages: Sequence[Message]
    max_tokens: int
    opening: str = ""
    stop: str = ""
    samples: int = 1
    temperature: float = 0.0
    seed: int = 0
    schema: Mapping[str, object] | None = None
    one_of: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Choice:
    text: str
    cut_off: bool = False


@dataclass(frozen=True, slots=True)
class Reply:
    choices: tuple[Choice, ...]
    usage: Usage


class Model(Protocol):
    """Safe to call from many threads at once."""

    @property
    def name(self) -> str: ...

    @property
    def window(self) -> int:
        """How many tokens a prompt and its reply may have between them."""

    @property
    def concurrency(self) -> int:
        """How many requests are worth having under way at once."""

    def count(self, messages: Sequence[Message]) -> int:
        """The tokens of this prompt: exactly, or else on the safe side."""

    def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        """With `on_text`, the one sample is streamed to it."""

    def close(self) -> None: ...


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row for each text."""

    def close(self) -> None: ...


Job = TypeVar("Job")
Result = TypeVar("Result")


def together(model: Model, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Do jobs that call the model side by side, so that it can batch them. Results come in order."""
    context = contextvars.copy_context()  # Whoever watches this work watches the jobs too.
    pool = ThreadPoolExecutor(model.concurrency)
    try:
        yield from pool.map(lambda job: context.copy().run(work, job), jobs)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
