"""Writing drafts, and personalising other people's chats."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict, Unpack

from byline import profiling, writing
from byline.api.profiles import Profiles
from byline.api.teams import By, Seat, profiled, seats_of, team_of
from byline.core.draft import Draft, Message
from byline.core.errors import InputError
from byline.core.item import Item
from byline.library import Library
from byline.retrieval import retriever_named
from byline.sources import Records, sources_of
from byline.writing import Inputs, Method, Prompt, Task

MAX_DRAFTS = 20


class InputArguments(TypedDict, total=False):
    title: str
    abstract: str
    text: str
    questions: Sequence[str]
    references: Sequence[str]
    options: Sequence[str]
    instruction: str
    words: int | None


class Drafts(Profiles):
    def tasks(self) -> list[Task]:
        return list(writing.built_in_tasks().values())

    def write(
        self,
        task: str | Task,
        by: By = (),
        *,
        method: str | Method = "byline",
        retriever: str | None = None,
        history: Records | None = None,
        n: int | None = None,
        seed: int = 0,
        on_text: Callable[[str], None] | None = None,
        **inputs: Unpack[InputArguments],
    ) -> Draft:
        """Write in the voice of `by`. With `history`, that is read in place of the library, and nothing is stored."""
        if n is not None and not 1 <= n <= MAX_DRAFTS:
            raise InputError(f"-n must be from 1 to {MAX_DRAFTS}.")
        prompt = self._compose(task, by, method, retriever, history, Inputs(**inputs))
        self._progress("Writing", 0, None)
        draft = writing.generate(prompt, self._model(), n, seed, on_text)
        profiles = [member.profile for member in prompt.team if member.profile]
        return replace(
            draft,
            usage=sum((profile.usage for profile in profiles), draft.usage + prompt.usage),
            notices=(*(notice for profile in profiles for notice in profile.notices), *draft.notices),
        )

    def prompt(
        self,
        task: str | Task,
        by: By = (),
        *,
        method: str | Method = "byline",
        retriever: str | None = None,
        history: Records | None = None,
        **inputs: Unpack[InputArguments],
    ) -> list[Message]:
        """The messages that `write` would send. Profiles that are missing are built for it."""
        return self._compose(task, by, method, retriever, history, Inputs(**inputs)).messages

    def personalize(self, messages: Sequence[Mapping[str, Any]], by: By | None, max_tokens: int = 400) -> list[Any]:
        """Chat messages for any client, longer by at most `max_tokens`. No model is loaded or called.

        `by` takes exact ids, never names. Those that the library does not know are passed over.
        """
        library = self._library()
        team = team_of(library, seats_of(by), exactly=True)
        team = profiled(team, [profiling.as_stored(member, library) for member in team])
        return writing.personalize(messages, team, max_tokens)

    def _compose(
        self,
        task: str | Task,
        by: By,
        method: str | Method,
        retriever: str | None,
        history: Records | None,
        inputs: Inputs,
    ) -> Prompt:
        task = writing.task_named(task) if isinstance(task, str) else task
        method = writing.method_named(method) if isinstance(method, str) else method
        task.check(inputs)
        seats = seats_of(by)
        with contextlib.ExitStack() as stack:
            if history is None:
                library = self._library()
            else:
                library = stack.enter_context(contextlib.closing(Library(None)))
                seats = self._lend(library, history, seats)
            if not seats and (method.profile or method.k != 0):
                raise InputError("Say whose voice to write in, with --by PERSON for each author in order.")
            team = team_of(library, seats)
            if retriever:
                method = replace(method, retriever=retriever_named(retriever, self._embedder, library))
            # An input that cannot fit is refused before any time goes on profiles.
            writing.compose(task, inputs, [], method, self._model())
            if method.profile and task.facets:
                team = profiled(team, profiling.up_to_date(team, library, self._model, self._progress))
            elif method.profile:
                team = profiled(team, [profiling.as_stored(member, library) for member in team])
            return writing.compose(task, inputs, team, method, self._model(), library)

    def _lend(self, library: Library, history: Records, seats: list[Seat]) -> list[Seat]:
        """Fill a passing library. With no one named, or no authors to choose among, it is all one person's."""
        read = [replace(source, records=list(source.records)) for source in sources_of(history, self._progress)]
        has_authors = any(isinstance(record, Item) and record.authors for source in read for record in source.records)
        is_one_persons = not seats or (len(seats) == 1 and not has_authors)
        library.add(read, "author" if is_one_persons else None)
        return [Seat("author")] if is_one_persons else seats
