"""Writing drafts, and learning from what becomes of them."""

import contextlib
import datetime
import secrets
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Unpack

from byline import profiling, writing
from byline.api.tasks import Tasks
from byline.api.teams import By, Seat, Who, profiled, seats_of, team_of
from byline.core.draft import Draft, Message
from byline.core.errors import InputError, LibraryError
from byline.core.feedback import SavedDraft, Verdict
from byline.core.item import Item
from byline.library import Library
from byline.retrieval import retriever_named
from byline.sources import Records, sources_of
from byline.writing import InputArguments, Inputs, Lesson, Method, Prompt, Task

MAX_DRAFTS = 20


class Drafts(Tasks):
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
        keep: bool = True,
        on_text: Callable[[str], None] | None = None,
        **inputs: Unpack[InputArguments],
    ) -> Draft:
        """Write in the voice of `by`, and `keep` the draft for feedback.

        With `history`, that is read in place of the library, and nothing is stored.
        """
        if n is not None and not 1 <= n <= MAX_DRAFTS:
            raise InputError(f"-n must be from 1 to {MAX_DRAFTS}.")
        prompt = self._compose(task, by, method, retriever, history, Inputs(**inputs))
        self._progress("Writing", 0, None)
        draft = writing.generate(prompt, self._model(), n, seed, on_text)
        profiles = [member.profile for member in prompt.team if member.profile]
        draft = replace(
            draft,
            usage=sum((profile.usage for profile in profiles), draft.usage + prompt.usage),
            notices=(*(notice for profile in profiles for notice in profile.notices), *draft.notices),
        )
        return self._kept(draft, prompt) if keep and history is None else draft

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

    def drafts(self, who: Who | None = None, *, limit: int | None = None, offset: int = 0) -> list[SavedDraft]:
        """Newest first."""
        return self._library().drafts(None if who is None else self.person(who).id, limit, offset)

    def draft(self, id: str) -> SavedDraft:
        return self._library().draft(id)

    def feedback(self, draft: Draft | str, *, edited: str | None = None, rejected: bool = False) -> SavedDraft:
        """Accept a draft, reject it, or say what it was `edited` into. None of these adds to anyone's history."""
        if not (id := draft.id if isinstance(draft, Draft) else draft):
            raise InputError("This draft was not kept, so it takes no feedback.")
        saved = self.draft(id)
        final = saved.text if edited is None else Inputs(text=edited).text
        if not final or (rejected and edited is not None):
            raise InputError("An edit needs a text, and a rejection takes none.")
        verdict: Verdict = (
            "rejected" if rejected else "accepted" if final in (saved.text, *saved.alternatives) else "edited"
        )
        return self._library().judge(id, verdict, "" if rejected else final)

    def _kept(self, draft: Draft, prompt: Prompt) -> Draft:
        by = tuple((member.id, member.role) for member in prompt.team if member.id)
        inputs = {name: value for name, value in asdict(prompt.inputs).items() if value}
        now = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        saved = SavedDraft(
            secrets.token_hex(6), now, prompt.task.name, by, inputs, draft.text, draft.alternatives, draft.evidence
        )
        try:
            return replace(draft, id=saved.id) if by and self._library().save_draft(saved) else draft
        except LibraryError as error:
            return replace(draft, notices=(*draft.notices, f"The draft was not kept. {error}"))

    def _compose(
        self,
        task: str | Task,
        by: By,
        method: str | Method,
        retriever: str | None,
        history: Records | None,
        inputs: Inputs,
    ) -> Prompt:
        task = self.task(task) if isinstance(task, str) else task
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
            ids = {member.id for member in team}
            # A draft that someone outside this team had a hand in is not this team's to see.
            judged = [d for d in library.lessons([*ids], task.name) if ids.issuperset(id for id, _ in d.by)]
            lessons = [Lesson.of(saved) for saved in judged] if method.select else []
            return writing.compose(task, inputs, team, method, self._model(), library, lessons)

    def _lend(self, library: Library, history: Records, seats: list[Seat]) -> list[Seat]:
        """Fill a passing library. With no one named, or no authors to choose among, it is all one person's."""
        read = [
            replace(source, records=list(source.records), file=None) for source in sources_of(history, self._progress)
        ]
        has_authors = any(isinstance(record, Item) and record.authors for source in read for record in source.records)
        is_one_persons = not seats or (len(seats) == 1 and not has_authors)
        library.add(read, "author" if is_one_persons else None)
        return [Seat("author")] if is_one_persons else seats
