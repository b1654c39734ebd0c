"""What the user gives a task to work from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from byline.core.errors import InputError, PromptTooLongError

InputName = Literal["title", "abstract", "text", "questions", "references", "options"]
MAX_CHARACTERS = 1_000_000


class InputArguments(TypedDict, total=False):
    title: str
    abstract: str
    text: str
    questions: Sequence[str]
    references: Sequence[str]
    options: Sequence[str]
    instruction: str
    words: int | None


@dataclass(frozen=True, slots=True)
class Inputs:
    """`instruction` and `words` say how to write, and suit any task. The rest is what to write about."""

    title: str = ""
    abstract: str = ""
    text: str = ""
    questions: Sequence[str] = ()
    references: Sequence[str] = ()
    options: Sequence[str] = ()
    instruction: str = ""
    words: int | None = None

    def __post_init__(self) -> None:
        for name in ("title", "abstract", "text", "instruction"):
            object.__setattr__(self, name, _tidy(name, getattr(self, name)))
        for name in ("questions", "references", "options"):
            given = getattr(self, name) or ()
            entries = (_tidy(name, entry) for entry in ([given] if isinstance(given, str) else given))
            object.__setattr__(self, name, tuple(filter(None, entries)))
        if self.words is not None and self.words < 1:
            raise InputError("--words must be at least 1.")
        if len(self.everything) > MAX_CHARACTERS:
            raise PromptTooLongError(f"The input is longer than the limit of {MAX_CHARACTERS:,} characters.")

    @property
    def given(self) -> set[str]:
        return {name for name in (*get_args(InputName), "instruction") if getattr(self, name)}

    @property
    def subject(self) -> str:
        parts = (self.title, self.abstract, self.text, *self.questions, *self.references, *self.options)
        return "\n".join(filter(None, parts))

    @property
    def everything(self) -> str:
        return f"{self.subject}\n{self.instruction}".strip()


def flag(name: str) -> str:
    return f"--{name.removesuffix('s')}"


def _tidy(name: str, value: object) -> str:
    if not isinstance(value, str | None):
        raise InputError(f"{name} must be text, not {type(value).__name__}.")
    return (value or "").encode(errors="replace").decode().replace("\r\n", "\n").strip()
