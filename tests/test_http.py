import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from urllib.parse import quote

import pytest
from loopback import Raw
from sample import GROUP, INES, TOMAS
from serving import serving

EVENTS = {"Accept": "application/x-ndjson"}


def test_from_an_upload_to_feedback(web, server):
    assert web.post("/api/uploads", files={"files": ("../../group.bib", GROUP.read_bytes())}).json()["added"] == 12
    first, second = (web.get("/api/people", params={"limit": 2, "offset": offset}).json() for offset in (0, 2))
    assert (first["items"][0]["id"], first["next_offset"], len(second["items"]), second["next_offset"]) == (
        INES,
        2,
        1,
        None,
    )
    assert web.get(f"/api/people/{INES}/profile").json()["stale"]
    assert server.requests == []
    assert web.patch(f"/api/people/{INES}/profile", json={"pin": ["owls"]}).json()["traits"][0]["pinned"]
    server.draft = "We water trees. They like it. All is well."
    order = {"task": "abstract", "by": [INES, {"person": "Brekke", "role": "advisor"}], "title": "Trees"}
    events = [json.loads(line) for line in web.post("/api/drafts", json=order, headers=EVENTS).text.splitlines()]
    assert "progress" in events[0]
    assert {"text": "We water trees."} in events
    draft = events[-1]["result"]
    assert web.post(f"/api/drafts/{draft['id']}/feedback", json={"edited": "Mine."}).json()["verdict"] == "edited"
    assert web.get(f"/api/drafts/{draft['id']}").json()["draft"]["by"] == [[INES, "lead"], [TOMAS, "advisor"]]
    exported = web.get("/api/export").content
    assert web.delete("/api/people/Valmora").status_code == 404
    assert web.delete(f"/api/people/{INES}").json()["drafts"] == 1
    web.post("/api/uploads", files={"files": ("library.jsonl", exported)})
    assert web.get("/api/people/Valmora").json()["items"] == 7


def test_every_refusal_is_quick_and_has_one_shape(web, server):
    server.draft = Raw(401, {"error": {"message": "upstream-secret is wrong"}})
    evil = "https://evil.example"
    answers = [
        (404, web.get("/api/people/nobody")),
        (404, web.get("/api/nothing")),
        (422, web.post("/api/items", json={"items": [], "path": "/etc/passwd"})),
        (422, web.post("/api/items", json={"items": [str(GROUP)]})),
        (400, web.post("/api/imports", json={"openalex": f"{server.url}/other"})),
        (400, web.post("/api/drafts", json={"task": "title"})),
        (502, web.post("/api/drafts", json={"task": "title", "abstract": "A", "method": "zero-shot"})),
        (403, web.get("/api/people", headers={"Host": "evil.example"})),
        (403, web.get("/api/people", headers={"Sec-Fetch-Site": "cross-site"})),
        (403, web.post("/api/uploads", files={"files": ("a.bib", b"")}, headers={"Origin": evil})),
        (403, web.post("/api/uploads", files={"files": ("a.bib", b"")}, headers={"Referer": evil})),
        (403, web.post("/v1/chat/completions", json={}, headers={"Origin": "null"})),
        (413, web.post("/v1/chat/completions", content=iter([b" " * 1_000_000] * 17))),
        (413, web.post("/api/items", content=b" " * 17_000_000)),
    ]
    assert [(a.status_code, set(a.json()["error"])) for _, a in answers] == [
        (s, {"type", "message"}) for s, _ in answers
    ]
    assert not any("secret" in answer.text for _, answer in answers)


def test_beyond_loopback_it_needs_a_token(server, cli, monkeypatch):
    assert "BYLINE_TOKEN" in cli("serve", "--host", "0.0.0.0", fails=True).stderr
    monkeypatch.setenv("BYLINE_TOKEN", "a-long-secret")
    with serving() as web:
        assert [web.get(path).status_code for path in ("/api/people", "/v1/models", "/openapi.json", "/")] == [401] * 4
        assert web.get("/api/people", headers={"Authorization": "Bearer a-long-secret", "Host": "lab"}).is_success
        assert web.post("/login", data={"token": "wrong"}).status_code == 401
        assert "secret" not in web.post("/login", data={"token": "a-long-secret"}).headers["set-cookie"]
        assert web.get("/api/people").is_success


def test_a_full_queue_refuses_at_once_and_pages_still_answer(web, server):
    release = threading.Event()
    server.draft = lambda body: release.wait(60) and "A Title"
    order = {"task": "title", "abstract": "A", "method": "zero-shot"}
    with ThreadPoolExecutor(129) as pool:
        waiting = [pool.submit(web.post, "/api/drafts", json=order) for _ in range(129)]
        assert next(as_completed(waiting)).result().status_code == 503
        assert web.get("/").is_success
        release.set()
    assert sorted(future.result().status_code for future in waiting) == [200] * 128 + [503]


def test_schemathesis_finds_no_server_error(web, group, tmp_path):
    """A 502 is the right answer where the stand-in services have no such page."""
    (tmp_path / "schemathesis.toml").write_text(
        '[checks.not_a_server_error]\nexpected-statuses = ["2xx", "3xx", "4xx", "502"]\n'
        f'[parameters]\n"path.person" = "{INES}"'
    )
    options = ["--checks", "not_a_server_error", "--phases", "fuzzing", "--max-examples", "12", "--seed", "1"]
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"]
    done = subprocess.run(
        [*command, "run", f"{web.url}/openapi.json", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-5000:]


@pytest.mark.parametrize("id", ["a/b c?#", "<script>alert(1)</script>"])
def test_an_id_may_hold_anything(web, id):
    web.post("/api/items", json={"items": [{"text": id}], "person": id})
    assert web.get(f"/api/people/{quote(id, safe='')}/history").json()["items"][0]["text"] == id
    page = web.get(f"/people/{quote(id, safe='')}")
    assert page.is_success
    assert "<script>alert" not in page.text + web.get("/", params={"search": id}).text
