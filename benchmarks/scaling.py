"""How bulk profiling grows with the number of people, against a stand-in for a model (see stand_in.py).

python benchmarks/scaling.py [PEOPLE...]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from stand_in import stand_in

ITEMS_EACH = 5
LATENCY = 0.2
WORDS = [f"word{number}" for number in range(5000)]


def timed(*command):
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "byline", *map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def run(people, latency, concurrency):
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as home, stand_in(latency) as url:
        with Path(home, "rows.jsonl").open("w") as file:
            for number in range(people * ITEMS_EACH):
                title, text = (" ".join(rng.choices(WORDS, k=k)) for k in (6, 30))
                print(json.dumps({"user": number % people, "title": title, "text": text}), file=file)
        profile = (
            "batch",
            "profile",
            "--home",
            home,
            "--base-url",
            url,
            "--model",
            "stand-in",
            "--concurrency",
            concurrency,
        )
        return {"add": timed("add", file.name, "--home", home), "profile": timed(*profile)}


def main(sizes):
    for concurrency in (4, 16, 32):
        people = round(concurrency * 30 / LATENCY)
        seconds, _ = run(people, LATENCY, concurrency)["profile"]
        print(f"{concurrency} at once: {people / seconds:.0f} people a second, {30 / seconds:.0%} of what is allowed")
    for people in sizes:
        for step, (seconds, megabytes) in run(people, 0, 4).items():
            print(f"{people:,} people, {step}: {seconds:.0f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [10_000, 100_000])
