"""The one door to everything that Byline does."""

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from byline import profiling, writing
from byline.core.draft import Draft, Message
from byline.core.errors import InputError
from byline.core.item import Item
from byline.core.lazy import Lazy
from byline.core.person import Person
from byline.core.profile import Profile
from byline.core.progress import Progress, silent
from byline.core.report import AddReport
from byline.core.team import Member, with_default_roles
from byline.library import File, Library, Records, sources_of
from byline.models import Model, open_embedder, open_model
from byline.retrieval import retriever_named
from byline.settings import load_settings, settings_for
from byline.writing import Inputs, Method, Prompt, Task

if TYPE_CHECKING:
    from byline.evaluation import Bench

Seats = list[tuple[str, str]]
Who = str | int | Person
By = Who | Sequence[Who | tuple[Who, str]]
"""One person, or people in byline order, each alone or with a role."""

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


class Byline:
    """A library and a model, each opened when it is first needed. Threads may share one.

    A setting that is not given comes from the environment, and then from `byline.toml`.
    """

    def __init__(
        self,
        home: File | None = None,
        *,
        cache: File | None = None,
        model: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        context: int | None = None,
        timeout: float | None = None,
        progress: Progress = silent,
    ) -> None:
        self.settings = load_settings(
            home=home, cache=cache, model=model, base_url=base_url, api_key=api_key, context=context, timeout=timeout
        )
        self._progress = progress
        self._library = Lazy(lambda: Library(self.settings.home / "library.sqlite"))
        self._model: Lazy[Model] = Lazy(lambda: open_model(self.settings, progress))
        self._embedder = Lazy(lambda: open_embedder(settings_for("embedder", self.settings)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._model.close()
        self._embedder.close()
        self._library.close()

    def add(self, items: Records, person: str | int | None = None) -> AddReport:
        """Add files or items, all or none. `person` is an exact id of your own, and is credited with them all."""
        return self._library().add(sources_of(items, self._progress), None if person is None else str(person))

    def people(self) -> list[Person]:
        """Everyone, the most prolific first."""
        return self._library().people()

    def person(self, who: Who) -> Person:
        """By id, or by any spelling of a name that fits one person only."""
        return self._library().find(_id(who))

    def history(self, who: Who) -> list[Item]:
        """Oldest first."""
        return list(self._library().history(self.person(who).id).items)

    def tasks(self) -> list[Task]:
        return list(writing.built_in_tasks().values())

    def profile(self, who: Who, *, rebuild: bool = False) -> Profile:
        """Built on first use, stored, and built again when the history has changed."""
        return self.profiles([who], rebuild=rebuild)[0]

    def profiles(self, people: Iterable[Who], *, rebuild: bool = False) -> list[Profile]:
        """Several at once, which lets the model batch them."""
        library = self._library()
        members = [_member(library, self.person(who)) for who in people]
        return profiling.up_to_date(members, library, self._model, self._progress, rebuild)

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
        team = _team(library, [(person, role) for id, role in _seats(by) if (person := library.with_id(id))])
        team = _profiled(team, [profiling.as_stored(member, library) for member in team])
        return writing.personalize(messages, team, max_tokens)

    @cached_property
    def bench(self) -> "Bench":
        """LaMP, PSW and UP-0, on this model. They neither read the library nor write to it."""
        from byline.evaluation import Bench

        return Bench(self.settings, self._model, self._progress)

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
        seats = _seats(by)
        with contextlib.ExitStack() as stack:
            if history is None:
                library = self._library()
            else:
                library = stack.enter_context(contextlib.closing(Library(None)))
                seats = self._lend(library, history, seats)
            if not seats and (method.profile or method.k != 0):
                raise InputError("Say whose voice to write in, with --by PERSON for each author in order.")
            team = _team(library, [(library.find(who), role) for who, role in seats])
            if retriever:
                method = replace(method, retriever=retriever_named(retriever, self._embedder, library))
            # An input that cannot fit is refused before any time goes on profiles.
            writing.compose(task, inputs, [], method, self._model())
            if method.profile and task.facets:
                team = _profiled(team, profiling.up_to_date(team, library, self._model, self._progress))
            elif method.profile:
                team = _profiled(team, [profiling.as_stored(member, library) for member in team])
            return writing.compose(task, inputs, team, method, self._model(), library)

    def _lend(self, library: Library, history: Records, seats: Seats) -> Seats:
        """Fill a passing library. With no one named, or no authors to choose among, it is all one person's."""
        read = [source._replace(records=list(source.records)) for source in sources_of(history, self._progress)]
        has_authors = any(isinstance(record, Item) and record.authors for source in read for record in source.records)
        is_one_persons = not seats or (len(seats) == 1 and not has_authors)
        library.add(read, "author" if is_one_persons else None)
        return [("author", "")] if is_one_persons else seats


def _id(who: Who) -> str:
    return who.id if isinstance(who, Person) else str(who)


def _seats(by: By | None) -> Seats:
    entries = [] if by is None else by if isinstance(by, Iterable) and not isinstance(by, str) else [by]
    pairs = (entry if isinstance(entry, tuple | list) else (entry, "") for entry in entries)
    return [(_id(who), role or "") for who, role in pairs if who is not None]


def _member(library: Library, person: Person, role: str = "") -> Member:
    # A caller's id is no name, and may be an address that a model should not see.
    name = person.name if person.name != person.id or " " in person.id else ""
    return Member(person.id, library.history(person.id), name, role)


def _profiled(team: list[Member], profiles: list[Profile]) -> list[Member]:
    return [replace(member, profile=profile) for member, profile in zip(team, profiles, strict=True)]


def _team(library: Library, seats: Sequence[tuple[Person, str]]) -> list[Member]:
    people = [person for person, _ in seats]
    if twice := [person for place, person in enumerate(people) if person in people[:place]]:
        raise InputError(f"{twice[0].name} is on the byline twice.")
    roles = with_default_roles(role for _, role in seats)
    return [_member(library, person, role) for person, role in zip(people, roles, strict=True)]
