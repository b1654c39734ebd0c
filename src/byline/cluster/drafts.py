"""A draft for each request, from the profiles that the cluster made."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow
import ray.data

from byline.api import Byline
from byline.api.requests import Order, answer_to, orders_in
from byline.cluster.parts import Parts, as_row, files_in, summed
from byline.cluster.session import Cluster
from byline.core.draft import Usage
from byline.core.errors import BylineError, InputError
from byline.core.jobs import JobReport, run_each
from byline.core.progress import silent
from byline.sources import Source

_TEXT, _TEXTS = pyarrow.string(), pyarrow.list_(pyarrow.string())
_USAGE = pyarrow.struct(dict.fromkeys(("calls", "prompt_tokens", "completion_tokens"), pyarrow.int64()))
_SCHEMA = pyarrow.schema(
    dict.fromkeys(("id", "key", "text"), _TEXT)
    | dict.fromkeys(("alternatives", "evidence", "notices"), _TEXTS)
    | {"usage": _USAGE, "error": _TEXT}
)


def write_all(
    cluster: Cluster, requests: Sequence[Path], profiles: Path, out: Path, tasks: Mapping[str, str]
) -> JobReport:
    """`by` takes exact ids. `tasks` are the user's own declarations, by name."""
    files, people = files_in(requests), Parts.of(profiles)
    parts = Parts.for_job(out, files, job="write", model=cluster.model["model"], profiles=str(people.folder))
    listed = ray.data.from_items([{"file": str(path)} for path in files])
    orders = listed.flat_map(_orders, fn_args=(parts, parts.done(), people), num_cpus=0.5).materialize()
    if not orders.count():
        return JobReport()
    by_part = orders.repartition(min(parts.count, 50 * cluster.workers)).groupby("part")
    arguments = (cluster.model, parts, people, tasks)
    written = by_part.map_groups(_Writer, fn_constructor_args=arguments, batch_format="pyarrow", **cluster.pool)
    return summed(written, "Writing", cluster.progress)


def _orders(row: dict[str, str], parts: Parts, done: frozenset[int], people: Parts) -> Iterator[dict[str, Any]]:
    """Requests whose leads are in one file of profiles go together, so that a worker opens few."""
    for order in orders_in(Path(row["file"])):
        lead = next(iter(_team_of(order)), None)
        part = parts.number_for(order.key) if lead is None else people.number_for(lead) % parts.count
        if part not in done:
            yield {"part": part, "id": order.id, "line": order.line}


def _team_of(order: Order) -> list[str]:
    with contextlib.suppress(InputError):
        return [person for person, _ in order.arguments()["by"]]
    return []


class _Writer:
    def __init__(self, model: dict[str, Any], parts: Parts, people: Parts, tasks: Mapping[str, str]) -> None:
        self._byline, self._parts, self._people, self._tasks = Byline(**model), parts, people, tasks

    def __call__(self, group: pyarrow.Table) -> dict[str, list[str]]:
        number = group["part"][0].as_py()
        answers = {(row["id"], row["key"]): row for row in self._parts.rows(number) if not row["error"]}
        orders = [
            order
            for row in group.to_pylist()
            if (row["id"], (order := Order(row["id"], row["line"])).key) not in answers
        ]
        with self._byline.scratch() as byline:
            byline.add(Source("cluster", (), rows=self._rows_of({id for order in orders for id in _team_of(order)})))
            for name, declaration in self._tasks.items():
                byline.add_task(f"{name}.toml", declaration)
            known = {person.id for person in byline.people()}

            def answer(order: Order) -> Usage:
                try:
                    arguments = order.arguments()
                    # Only some people are at hand here, so a name could pass for the wrong one's.
                    if strangers := [
                        id for id, role in arguments["by"] if id not in known and not role.startswith("new")
                    ]:
                        raise InputError(f"The profiles have no one with the id {strangers[0]!r}.")
                    draft = byline.write(**arguments, keep=False)
                except BylineError as error:
                    answers[order.id, order.key] = answer_to(order, error)
                    raise
                answers[order.id, order.key] = answer_to(order, draft)
                return draft.usage

            report = run_each(answer, orders, lambda order: order.id, byline.concurrency, "", len(orders), silent)
        self._parts.write(number, sorted(answers.values(), key=lambda answer: answer["id"]), _SCHEMA)
        return as_row(report)

    def _rows_of(self, people: set[str]) -> Iterator[dict[str, Any]]:
        for number in {self._people.number_for(person) for person in people}:
            yield from (row for row in self._people.rows(number) if row["person"] in people)
