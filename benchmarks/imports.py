"""Time and memory of `byline add` as a file grows. The larger files repeat a corpus under other titles and names.

python benchmarks/imports.py papers.jsonl.gz [FORMAT...]
"""

import csv
import gzip
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (25_000, 250_000)


def papers(corpus, count):
    with gzip.open(corpus, "rt", encoding="utf-8") as lines:
        originals = [json.loads(line) for line in lines]
    copies = ((copy, paper) for copy in itertools.count() for paper in originals)
    for copy, paper in itertools.islice(copies, count):
        mark = "" if not copy else "abcdefghijklmnopqrstuvwxyz"[copy]
        # Given names change and family names do not, so that namesakes grow as they do in a larger library.
        names = [author["name"].replace(" ", f"{mark} ", 1) for author in paper["authors"]]
        yield f"{paper['id']}{mark}", f"{paper['title']} {mark}", paper["abstract"], paper["year"], names


def write(file, format, records):
    rows = csv.writer(file)
    if format == "csv":
        rows.writerow(["id", "title", "abstract", "year", "authors"])
    for id, title, abstract, year, names in records:
        if format == "csv":
            rows.writerow([id, title, abstract, year, "; ".join(names)])
        elif format == "jsonl":
            print(
                json.dumps({"id": id, "title": title, "abstract": abstract, "year": year, "authors": names}), file=file
            )
        elif format == "ris":
            authors = "".join(f"AU  - {name}\n" for name in names)
            print(f"TY  - JOUR\nTI  - {title}\n{authors}AB  - {abstract}\nPY  - {year}\nER  -", file=file)
        else:
            fields = {"title": title, "author": " and ".join(names), "abstract": abstract, "year": year}
            plain = (f"{key} = {{{str(v).replace('{', '').replace('}', '')}}}" for key, v in fields.items())
            print(f"@article{{{id},\n{', '.join(plain)}}}", file=file)


def measure(corpus, format, size):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"papers.{format}")
        with path.open("w", encoding="utf-8", newline="") as file:
            write(file, format, papers(corpus, size))
        started = time.perf_counter()
        command = [sys.executable, "-m", "byline", "add", path, "--home", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            report = process.stdout.readline().strip()
            usage = os.wait4(process.pid, 0)[2]
        times = f"{time.perf_counter() - started:6.1f} s ({usage.ru_utime + usage.ru_stime:.1f} on the processor)"
        print(f"{format:6}{size:>8,}  {times}  {usage.ru_maxrss / 1024:.0f} MB  {report}")


if __name__ == "__main__":
    for format, size in itertools.product(sys.argv[2:] or ["jsonl", "csv", "ris", "bib"], SIZES):
        measure(sys.argv[1], format, size)
