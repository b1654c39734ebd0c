import csv
import gzip
import json

import pytest

from byline import InputError, Item

PAPER = {
    "id": "p1",
    "title": "On Moss",
    "abstract": "It grows.",
    "year": 2020,
    "authors": [{"id": 1, "name": "Ada Roe"}],
}


def only_item(byline, path):
    assert byline.add(path, person="me").added == 1
    return byline.history("me")[0]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"{50% faster, and \emph{small} too}", "50% faster, and small too"),
        (r"{50\% of R\&D}", "50% of R&D"),
        (r"{Mart{\'\i}n and Stra\ss{}e}", "Martín and Straße"),
        (r"{{BERT} in $\alpha$ steps}", "BERT in α steps"),
        (r"{From $5 to $10 -- or ~3 more}", "From $5 to $10 – or ~3 more"),
        (r"{Q&A in C# with \texttt{grep} and \LaTeX}", "Q&A in C# with grep and LaTeX"),
        (r"{Tom &amp; Jerry&apos;s}", "Tom & Jerry's"),
        ('venue # " and " # {more}', "Moss Letters and more"),
        ('"A {"}quoted{"} one"', 'A "quoted" one'),
        ("{Wrapped\r\n   over lines}", "Wrapped over lines"),
    ],
)
def test_a_bibtex_field_becomes_plain_text(byline, file, written, plain):
    path = file("a.bib", f'@string{{Venue = "Moss Letters"}}\n@online{{k, TITLE = {written}, Abstract = {written}}}')
    item = only_item(byline, path)
    assert (item.title, item.text) == (plain, plain)


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("{de la Cruz Vega}, A. AND Roe, B.", ["A. de la Cruz Vega", "B. Roe"]),
        ("Ada Roe and others", ["Ada Roe"]),
        ("Roe, Ada et al.", ["Ada Roe"]),
        ("King, Jr., Martin and\n  {Moss and Fern Society}", ["Martin King Jr.", "Moss and Fern Society"]),
    ],
)
def test_bibtex_authors(byline, file, written, names):
    item = only_item(byline, file("a.bib", f"@misc{{k, title = {{T}}, author = {{{written}}}}}"))
    assert [author.name for author in item.authors] == names


@pytest.mark.parametrize(
    ("fields", "date"),
    [
        ("year = 2020, month = jul", "2020-07"),
        ("year = {2020}, month = {11}", "2020-11"),
        ("date = {2019-06-04}", "2019-06-04"),
        ("date = {2019-02-30}", "2019-02"),
        ("year = {2019-2020}", "2019"),
        ("year = {2020a}", "2020"),
        ("year = {in press}", None),
    ],
)
def test_bibtex_dates(byline, file, fields, date):
    assert only_item(byline, file("a.bib", f"@misc{{k, title = {{T}}, {fields}}}")).date == date


def test_a_broken_entry_is_reported_and_its_neighbours_are_kept(byline, file):
    entries = [
        "@article{k, title = {First}, author = {Ada Roe}}",
        "@article{broken, title = {Never closed, author = {Ada Roe}",
        "@article{k, title = {A repeated key}, author = {Ada Roe}, note = {a}, note = {b}}",
        "@article{untitled, author = {Ada Roe}}",
        "@article{nobody, title = {By no one}}",
    ]
    report = byline.add(file("a.bib", "\n".join(entries)))
    assert [item.title for item in byline.history("Ada Roe")] == ["First", "A repeated key"]
    assert [skipped.where.rpartition("a.bib")[2] for skipped in report.skipped] == [", line 2", ", line 4", ": nobody"]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.jsonl", lambda line: b"\xef\xbb\xbf" + line + b"\r\n\r\n"),
        ("a.jsonl.gz", gzip.compress),
        ("A.JSONL", lambda line: line.replace(b"2020", b"2020.0")),
        ("a.ndjson", lambda line: line.replace(b"2020", b'"2020"').replace(b'"title"', b'"Title"')),
    ],
)
def test_json_lines_however_saved(byline, file, name, saved):
    item = only_item(byline, file(name, saved(json.dumps(PAPER).encode())))
    assert (item.id, item.kind, item.title, item.text, item.date) == ("p1", "paper", "On Moss", "It grows.", "2020")


def test_every_line_is_accounted_for(byline, file):
    bad = ["{cut", "[1]", '{"title": 5}', '{"title": "T", "authors": "Roe"}', '{"title": "T", "year": "x"}', "[" * 9999]
    report = byline.add(file("a.jsonl", "\n".join([json.dumps(PAPER), *bad, json.dumps(PAPER)])))
    assert (report.added, report.merged) == (1, 1)
    assert [skipped.where[-6:] for skipped in report.skipped] == [f"line {n}" for n in range(2, 8)]


def test_half_an_emoji_does_not_stop_an_import(byline, file):
    paper = {"id": "\ud83d", "title": "Moss \ud83d", "authors": [{"id": "\ud83d", "name": "Ada \ud83d Roe"}]}
    assert only_item(byline, file("a.jsonl", [paper])).title == "Moss ?"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.bib", "Just prose.", "no usable record"),
        ("a.jsonl", "", "no usable record"),
        ("a.jsonl", '[\n{"title":\n"T"}]', "line 1: it is not valid JSON"),
        ("a.jsonl", '{"title": "By no one"}', "--as"),
        ("a.bib", "@misc{k, title = {é}}".encode("latin-1"), "not UTF-8"),
        ("a.jsonl.gz", gzip.compress(json.dumps(PAPER).encode())[:-9], "cannot be read"),
        ("a.docx", "x", "not a BibTeX"),
    ],
)
def test_a_file_that_gives_nothing_undoes_the_whole_import(byline, file, name, content, cause):
    with pytest.raises(InputError, match=cause):
        byline.add([file("good.jsonl", [PAPER]), file(name, content)])
    assert byline.people() == []


@pytest.mark.parametrize("fields", [{}, {"title": " "}, {"text": "x" * 1_000_001}, {"text": "x", "date": "1/2/2024"}])
def test_an_unusable_item_is_refused(fields):
    with pytest.raises(InputError):
        Item(**fields)


def test_real_bibtex_exports_give_every_record(byline, data):
    with (data / "files.tsv").open(encoding="utf-8") as listing:
        files = [row for row in csv.DictReader(listing, delimiter="\t") if row["file"].endswith(".bib")]
    assert files
    for row in files:
        report = byline.add(data / row["file"], person="reader")
        assert (report.added + report.merged, report.skipped) == (int(row["records"]), []), row["file"]
