"""A file of requests, and the file of answers that lets a job resume."""

import contextlib
import hashlib
import json
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from byline.api.teams import typed_seats
from byline.core.draft import Draft, Usage
from byline.core.errors import BylineError, InputError
from byline.core.files import replacing
from byline.sources.file import File


class Brief(BaseModel):
    """What a draft is written from, as JSON gives it."""

    task: str
    title: str = ""
    abstract: str = ""
    text: str = ""
    questions: list[str] = Field([])
    references: list[str] = Field([])
    options: list[str] = Field([])
    instruction: str = ""
    words: int | None = Field(None, ge=1, le=100_000)
    method: str = "byline"
    retriever: str | None = None


class _Request(Brief):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: str = ""
    by: list[str] | str = Field([])
    n: int | None = None
    seed: int = Field(0, ge=0, le=2**30)


class Order(NamedTuple):
    """One request. With no id of its own, it has its line's number."""

    id: str
    line: str

    @property
    def key(self) -> str:
        """Changes when the request does, so that an edited one is answered again, and a moved one is not."""
        return hashlib.sha256(self.line.encode(errors="replace")).hexdigest()[:16]

    def arguments(self) -> dict[str, Any]:
        try:
            fields = {name: value for name, value in json.loads(self.line).items() if value is not None}
            request = _Request.model_validate(fields)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from error
        except (ValueError, AttributeError, RecursionError) as error:
            raise InputError("It is not a JSON object.") from error
        by = typed_seats([request.by] if isinstance(request.by, str) else request.by)
        return request.model_dump(exclude={"id"}) | {"by": by}


def orders_in(path: Path) -> Iterator[Order]:
    try:
        for number, line in enumerate(_lines(path), 1):
            if line := line.strip():
                id = None
                with contextlib.suppress(ValueError, AttributeError, RecursionError):
                    id = json.loads(line).get("id")
                yield Order(str(number if id is None else id), line)
    except (OSError, UnicodeError, EOFError) as error:
        raise InputError(f"{path} cannot be read: {error}.") from error


def _lines(path: Path) -> Iterator[str]:
    if path.suffix != ".parquet":
        return File(path, str(path)).lines()
    from byline.sources.parquet import rows_of

    return (json.dumps(row, default=str) for row in rows_of(path))


def answer_to(order: Order, result: Draft | BylineError) -> dict[str, Any]:
    if isinstance(result, BylineError):
        return {"key": order.key, "id": order.id, "error": str(result)}
    shown = {name: getattr(result, name) for name in ("text", "alternatives", "evidence", "notices")}
    return {"key": order.key, "id": order.id, **shown, "usage": asdict(result.usage)}


class Journal:
    """Answers are appended as they come. A line that a kill cut short is dropped, and a failure is tried again."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._file: TextIO | None = None
        self._done = {answer["key"] for answer in self._answers() if "error" not in answer}

    def undone(self, orders: Iterable[Order]) -> Iterator[Order]:
        return (order for order in orders if order.key not in self._done)

    @contextlib.contextmanager
    def open(self) -> Iterator[None]:
        try:
            with FileLock(f"{self._path}.lock", timeout=0):
                self._rewrite(list(self._answers()))
                with self._path.open("a", encoding="utf-8", buffering=1) as self._file:
                    yield
        except Timeout as error:
            raise InputError(f"Another job is writing to {self._path}.") from error
        except OSError as error:
            raise InputError(f"{self._path} cannot be written: {error.strerror}. Run this again to go on.") from error

    def record(self, order: Order, write: Callable[[], Draft]) -> Usage:
        try:
            draft = write()
        except BylineError as error:
            self._append(answer_to(order, error))
            raise
        self._append(answer_to(order, draft))
        return draft.usage

    def put_in_order(self, orders: Iterable[Order]) -> None:
        """Answers to requests that are no longer in the file come last. They were paid for, and so are kept."""
        latest = {answer["key"]: answer for answer in self._answers()}
        asked = [latest[order.key] | {"id": order.id} for order in orders if order.key in latest]
        keys, ids = ({answer[name] for answer in asked} for name in ("key", "id"))
        assert self._file
        self._file.close()
        self._rewrite(
            [*asked, *(a for key, a in latest.items() if key not in keys and a["id"] not in ids and "error" not in a)]
        )

    def _append(self, answer: dict[str, Any]) -> None:
        with self._lock:
            print(json.dumps(answer), file=self._file)

    def _rewrite(self, answers: Iterable[dict[str, Any]]) -> None:
        with replacing(self._path) as file:
            file.writelines(f"{json.dumps(answer)}\n" for answer in answers)

    def _answers(self) -> Iterator[dict[str, Any]]:
        if not os.path.lexists(self._path):
            return
        try:
            with self._path.open(encoding="utf-8") as lines:
                for line in lines:
                    if line.endswith("\n") or not '{"key": '.startswith(line[:8]):
                        answer = json.loads(line)
                        yield answer | {"key": answer["key"]}
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(f"{self._path} exists, and is not this job's own output. Give another --out.") from error
