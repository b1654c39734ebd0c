"""Time the commands and calls that need no model, on a corpus in the JSON Lines shape.

python benchmarks/commands.py CORPUS
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from byline import Byline

COMMAND = Path(sys.executable).with_name("byline")


def report(name: str, work: Callable[[], object], runs: int) -> None:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    print(f"{name:<52}{statistics.median(seconds):9.4f} s  (median of {runs})")


def run(*arguments: object) -> None:
    subprocess.run([COMMAND, *map(str, arguments)], check=True, capture_output=True)


def main(corpus: Path, scratch: Path) -> None:
    homes = (scratch / str(number) for number in range(3))
    home = scratch / "0"
    report("byline --help", lambda: run("--help"), 11)
    report("byline add, into an empty library", lambda: run("add", corpus, "--home", next(homes)), 3)
    report("byline add, again", lambda: run("add", corpus, "--home", home), 3)
    report("byline people", lambda: run("people", "--home", home), 3)
    with Byline(home) as byline:
        person = byline.people()[0]
        chat = [{"role": "user", "content": byline.history(person)[-1].writing}]
    report(f"byline history, {person.items} items", lambda: run("history", person.name, "--home", home), 3)
    with Byline(home) as byline:
        report(f"personalize, {person.items} items, first call", lambda: byline.personalize(chat, person.id), 1)
        report(f"personalize, {person.items} items, later calls", lambda: byline.personalize(chat, person.id), 101)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
