"""Each feature through the command line and through Python, for a short history and a very long one.

python benchmarks/commands.py acl.jsonl.gz

The model is a stand-in that answers at once, so all of the time is Byline's own. Each step runs once, in order.
"""

import gzip
import itertools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from stand_in import stand_in
from timing import seconds

from byline import Byline

SIZES = (20, 20_000)
REQUESTS = 100


def steps(byline, folder, papers, unseen):
    """Each has a name, a command and the call that does the same. They are made as they are needed."""
    abstract, title = unseen[0]["abstract"], unseen[0]["title"]
    one_more, requests, out, copy = (folder / f"{name}.jsonl" for name in ("more", "requests", "out", "copy"))
    one_more.write_text(json.dumps(unseen[-1]))
    requests.write_text("\n".join(json.dumps({"task": "title", "by": "a", "abstract": p["abstract"]}) for p in unseen))
    write_title = ["write", "title", "--by=a", "--abstract", abstract]
    yield "add", ["add", papers, "--as=a"], lambda: byline.add(papers, "a")
    yield "add, again", ["add", papers, "--as=a"], lambda: byline.add(papers, "a")
    yield "people", ["people"], byline.people
    yield "history", ["history", "a"], lambda: byline.history("a")
    yield "history, searched", ["history", "a", "--search", title], lambda: byline.history("a", title)
    yield "profile, built", ["profile", "a"], lambda: byline.profile("a")
    yield "profile, stored", ["profile", "a"], lambda: byline.profile("a")
    yield "profile, corrected", ["profile", "a", "--ban=parsing"], lambda: byline.correct("a", ban=["parsing"])
    yield "write title", write_title, lambda: byline.write("title", "a", abstract=abstract)
    yield "write title, again", write_title, lambda: byline.write("title", "a", abstract=abstract)
    yield "paper", ["paper", "--by=a", "--yes"], lambda: byline.front_matter("a")
    yield "drafts", ["drafts"], byline.drafts
    draft = byline.drafts()[0].id
    yield "feedback", ["feedback", draft, "--edit", title], lambda: byline.feedback(draft, edited=title)
    yield "personalize", None, lambda: byline.personalize([{"role": "user", "content": abstract}], "a")
    yield "batch write", ["batch", "write", requests, "--out", out], lambda: byline.write_all(requests, out)
    yield "add one", ["add", one_more, "--as=a"], lambda: byline.add(one_more, "a")
    yield "profile, updated", ["profile", "a"], lambda: byline.profile("a")
    yield "tasks", ["tasks"], byline.tasks
    yield "export", ["export", copy], lambda: byline.export(copy)
    first, second, *_ = (person.id for person in byline.people(limit=3) if person.id != "a")
    yield "people merge", ["people", "merge", first, second], lambda: byline.merge(first, second)
    yield "forget", ["forget", "a", "--yes"], lambda: byline.forget("a")


def timed(lines, unseen, url, from_python):
    with tempfile.TemporaryDirectory() as home, Byline(home, base_url=url, model="stand-in") as byline:
        settings = os.environ | {"BYLINE_HOME": home, "BYLINE_BASE_URL": url, "BYLINE_MODEL": "stand-in"}
        (papers := Path(home, "papers.jsonl")).write_bytes(b"".join(lines))
        for name, command, call in steps(byline, Path(home), papers, unseen):
            if from_python:
                yield name, seconds(call)
            elif command:
                command = [sys.executable, "-m", "byline", *command]
                yield name, seconds(subprocess.run, command, env=settings, check=True, capture_output=True)


def main(corpus):
    with gzip.open(corpus) as file:
        lines = [line for line in file if json.loads(line)["abstract"]]
    unseen = [json.loads(line) for line in lines[-REQUESTS:]]
    with stand_in() as url:
        columns = {
            f"{'Python' if from_python else 'Command'}, {size:,}": dict(timed(lines[:size], unseen, url, from_python))
            for from_python, size in itertools.product((False, True), SIZES)
        }
    print(" " * 20, *(f"{heading:>16}" for heading in columns))
    for name in max(columns.values(), key=len):
        print(f"{name:<20}", *(f"{each[name]:16.3f}" if name in each else " " * 16 for each in columns.values()))


if __name__ == "__main__":
    main(sys.argv[1])
