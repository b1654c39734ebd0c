"""The server under load, on loopback. The upstream model is a stand-in that answers at once.

python benchmarks/server.py acl.jsonl.gz [pages] [proxy] [load] [engine]

`engine` runs the real model in BYLINE_MODEL.
"""

import contextlib
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
from stand_in import stand_in
from timing import seconds

BYLINE = [sys.executable, "-m", "byline"]
CLIENTS = 64


@contextlib.contextmanager
def serving(*options):
    with subprocess.Popen([*BYLINE, "serve", "--port=0", *options], stderr=subprocess.PIPE, text=True) as process:
        url = re.search(r"http://\S+", process.stderr.readline())[0]
        try:
            with httpx2.Client(base_url=url, timeout=600, trust_env=False, limits=httpx2.Limits()) as client:
                yield client
        finally:
            process.terminate()


def milliseconds(ask):
    return 1000 * seconds(lambda: ask().raise_for_status())


def chat(**more):
    return {"messages": [{"role": "user", "content": "Write about low-resource translation."}], **more}


def pages(web, people):
    first, second = people[:2]
    web.get("/")
    web.post(f"/api/people/{first}/profile")
    for path in (
        "/",
        "/?search=wang",
        "/?offset=30000",
        f"/people/{first}",
        f"/people/{second}",
        f"/people/{first}?search=parsing",
        "/write",
        "/drafts",
        "/docs",
    ):
        times = [milliseconds(lambda path=path: web.get(path)) for _ in range(21)]
        print(f"{path}: first {times[0]:.0f} ms, median {statistics.median(times):.0f} ms")


def proxy(web, people, upstream):
    web.post(f"/api/people/{people[0]}/profile")
    with httpx2.Client(trust_env=False) as direct:
        ways = {"direct": (direct, f"{upstream}/chat/completions"), "proxy": (web, "/v1/chat/completions")}
        times = {name: [] for name in ways}
        for _ in range(300):
            for name, (client, url) in ways.items():
                times[name].append(milliseconds(lambda c=client, u=url: c.post(u, json=chat(user=people[0]))))
    medians = {name: statistics.median(each) for name, each in times.items()}
    print(f"The proxy adds {medians['proxy'] - medians['direct']:.1f} ms to {medians['direct']:.1f} ms, at the median")


def load(web, corpus, home):
    """Each client writes, reads and chats in turn, for as long as the command line imports."""
    importing = subprocess.Popen(
        [*BYLINE, "add", corpus, "--home", home], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )

    def client(number):
        written, errors = 0, 0
        while importing.poll() is None or written < 5:
            written += 1
            answers = [
                web.post("/api/items", json={"person": f"client-{number}", "items": [{"text": f"Note {written}"}]}),
                web.get("/"),
                web.post("/v1/chat/completions", json=chat(user=f"client-{number}")),
            ]
            errors += sum(answer.is_error for answer in answers)
        return written, errors, written - web.get(f"/api/people/client-{number}").json()["items"]

    with ThreadPoolExecutor(CLIENTS) as pool:
        written, errors, lost = map(sum, zip(*pool.map(client, range(CLIENTS)), strict=True))
    print(f"{CLIENTS} clients, {3 * written} requests: {errors} errors, {lost} writes lost.")
    print(importing.stdout.readline().strip())


def engine(web):
    def story(number):
        asked = {"messages": [{"role": "user", "content": f"Tell long story number {number}."}], "max_tokens": 48}
        return web.post("/v1/chat/completions", json=asked).json()["usage"]["completion_tokens"]

    story(0)
    for at_once in (1, 8):
        with ThreadPoolExecutor(at_once) as pool:
            started, tokens = time.perf_counter(), pool.map(story, range(8))
            page = statistics.median(milliseconds(lambda: web.get("/")) for _ in range(5))
            rate = sum(tokens) / (time.perf_counter() - started)
            print(f"{at_once} at once: {rate:.0f} tokens a second; a page meanwhile {page:.0f} ms")


def main(corpus, *parts):
    parts = parts or ("pages", "proxy", "load", "engine")
    with tempfile.TemporaryDirectory() as home:
        with stand_in() as upstream, serving("--home", home, "--base-url", upstream, "--model", "stand-in") as web:
            if "load" in parts:
                load(web, corpus, home)
            elif {"pages", "proxy"}.intersection(parts):
                subprocess.run([*BYLINE, "add", corpus, "--home", home], check=True)
            people = [person["id"] for person in web.get("/api/people").json()["items"] if "client" not in person["id"]]
            if "pages" in parts:
                pages(web, people)
            if "proxy" in parts:
                proxy(web, people, upstream)
        if "engine" in parts:
            with serving("--home", home) as web:
                engine(web)


if __name__ == "__main__":
    main(*sys.argv[1:])
