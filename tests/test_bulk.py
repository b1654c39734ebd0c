import json
import threading
import time

import pytest
from loopback import Raw, plausible_gist, prompt_of

from byline import Byline, InputError, Item, ModelError


@pytest.fixture
def crowd(byline):
    for number in range(30):
        byline.add([Item(title=f"Topic{number} notes", text="Moss.")], person=f"u{number}")
    return byline


def test_one_bad_history_fails_alone_and_is_the_only_one_tried_again(crowd, server, cli):
    server.gist = lambda body: Raw(403, "No.") if "Topic7 " in prompt_of(body) else plausible_gist(body)
    estimate = cli("batch", "profile", "--estimate", "--json")
    assert (estimate["jobs"], estimate["usage"]["calls"], server.requests) == (30, 30, [])
    report = json.loads(cli("batch", "profile", "--json", fails=True).stdout)
    assert (report["done"], [failure["where"] for failure in report["failed"]]) == (29, ["u7"])
    server.gist = plausible_gist
    assert (crowd.profile_all().done, len(server.gists), crowd.estimate_profiles().jobs) == (1, 31, 0)


def test_an_outage_stops_the_job(crowd, server):
    server.gist = Raw(403, "No.")
    with pytest.raises(ModelError, match="resume"):
        crowd.profile_all()
    assert len(server.gists) < 30


def test_no_more_calls_are_under_way_than_were_allowed(crowd, server):
    under_way, most = set(), [0]

    def slow(body):
        under_way.add(threading.get_ident())
        most[0] = max(most[0], len(under_way))
        time.sleep(0.02)
        under_way.remove(threading.get_ident())
        return plausible_gist(body)

    server.gist = slow
    crowd.add([Item(title=f"Theme{n % 9} study{n % 9} of moss") for n in range(200)], person="prolific")
    with Byline(concurrency=3) as byline:
        assert byline.profile_all().done == 31
    assert 1 < most[0] <= 3


def test_requests_that_start_together_build_one_profile_between_them(crowd, server, file, tmp_path):
    server.gist = lambda body: time.sleep(0.1) or plausible_gist(body)
    requests = file("requests.jsonl", [{"task": "title", "by": "u1", "abstract": f"Tree {n}."} for n in range(8)])
    assert (crowd.write_all(requests, tmp_path / "out.jsonl").done, len(server.gists)) == (8, 1)


def test_a_file_of_requests_resumes_after_a_cut_line(crowd, server, file, cli, tmp_path):
    good = [{"id": f"r{n}", "task": "title", "by": [f"u{n}:lead"], "abstract": "We water trees."} for n in range(6)]
    requests, out = (
        file("requests.jsonl", [*good, {"task": "title", "by": "nobody", "abstract": "A"}, [1]]),
        tmp_path / "out.jsonl",
    )
    assert "Done 6, failed 2" in cli("batch", "write", requests, "--out", out, fails=True).stdout
    whole = out.read_text()
    answers = [json.loads(line) for line in whole.splitlines()]
    assert [(a["id"], "error" in a) for a in answers] == [
        *((f"r{n}", False) for n in range(6)),
        ("7", True),
        ("8", True),
    ]
    out.write_text("".join(whole.splitlines(keepends=True)[:5])[:-20])
    assert (crowd.estimate_drafts(requests, out).jobs, crowd.write_all(requests, out).done, len(server.drafts)) == (
        3,
        2,
        8,
    )
    assert [json.loads(line).get("text") for line in out.read_text().splitlines()] == [a.get("text") for a in answers]
    for own in (requests, file("one.jsonl", good[:1])):
        with pytest.raises(InputError, match="not this job's own output"):
            crowd.write_all(own, own)
    file("requests.jsonl", [good[0] | {"id": "new"}, *good])
    assert crowd.write_all(requests, out).done == 1
    assert crowd.drafts() == []
