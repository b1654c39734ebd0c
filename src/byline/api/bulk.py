"""Jobs for everyone in the library, or for a file of requests. Each can be run again to go on where it stopped."""

import contextlib
import copy
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from byline.api.chats import Chats
from byline.api.requests import Journal, Order, orders_in
from byline.core.draft import Usage
from byline.core.errors import UnusableReplyError
from byline.core.jobs import Estimate, JobReport, run_each
from byline.core.lazy import Lazy
from byline.core.person import Person
from byline.core.profile import Version
from byline.library import Library
from byline.profiling.hierarchy import estimated_cost
from byline.profiling.update import updated
from byline.sources import FilePath

_DRAFT_PROMPT_TOKENS = 500  # Of profiles and examples, beside the input.
_CHARACTERS_A_TOKEN = 4


class Bulk(Chats):
    def estimate_profiles(self, *, rebuild: bool = False) -> Estimate:
        """What `profile_all` would cost. No model is loaded."""
        costs = [cost for _, cost in self._unprofiled(rebuild)]
        return Estimate(len(costs), sum(costs, Usage()))

    def profile_all(self, *, rebuild: bool = False) -> JobReport:
        """Bring every profile up to date. One that fails does so alone, and is reported."""
        library = self._library()

        def build(id: str) -> Usage:
            profile = updated(self._member(id), library, self._model(), rebuild)
            if profile.notices:
                raise UnusableReplyError(profile.notices[0])
            return profile.usage

        people = [person.id for person, _ in self._unprofiled(rebuild)]
        if not people:
            return JobReport()
        return run_each(build, people, str, self.concurrency, "Building profiles", len(people), self._progress)

    def estimate_drafts(self, requests: FilePath, out: FilePath) -> Estimate:
        """What `write_all` would cost, apart from any profiles that it must build first."""
        jobs, usage = 0, Usage()
        for order in Journal(Path(out)).undone(orders_in(Path(requests))):
            with contextlib.suppress(ValueError):
                output = self.task(order.arguments()["task"]).output
                read = _DRAFT_PROMPT_TOKENS + len(order.line) // _CHARACTERS_A_TOKEN
                jobs, usage = jobs + 1, usage + Usage(1, read, output.samples * output.max_tokens // 2)
        return Estimate(jobs, usage)

    def write_all(self, requests: FilePath, out: FilePath) -> JobReport:
        """A line of JSON in `out` for each in `requests`, with its draft or its error."""
        journal = Journal(Path(out))
        total = sum(1 for _ in journal.undone(orders_in(Path(requests))))

        def answer(order: Order) -> Usage:
            return journal.record(order, lambda: self.write(**order.arguments(), keep=False))

        with journal.open():
            undone = journal.undone(orders_in(Path(requests)))
            report = run_each(answer, undone, lambda o: o.id, self.concurrency, "Writing", total, self._progress)
            journal.put_in_order(orders_in(Path(requests)))
        return report

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Self]:
        """This model, with an empty library in memory."""
        other = copy.copy(self)
        other._library = Lazy(lambda: Library(None))
        try:
            yield other
        finally:
            other._library.close()

    def _unprofiled(self, rebuild: bool) -> Iterator[tuple[Person, Usage]]:
        library = self._library()
        for person in library.people():
            known = Version() if rebuild else library.newest(person.id)[0]
            if not known.history_digest:
                new = person.items
            elif (history := library.history(person.id)).digest != known.history_digest:
                new = len(history.unseen(known.seen))
            else:
                continue
            if person.items:
                yield person, estimated_cost(person.items, new)
