"""With the real `openai` client."""

import json
import os
import socket
import time
from pathlib import Path

import openai
import pytest
from loopback import Raw, prompt_of
from sample import INES, TINY_MODEL, TOMAS
from serving import serving

from byline import Item

CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Write about kerb inlets."}]


def client_of(web):
    return openai.OpenAI(base_url=f"{web.url}/v1", api_key="clients-own", max_retries=0)


@pytest.fixture
def chat(web, group):
    return lambda **given: client_of(web).chat.completions.with_raw_response.create(model="m", messages=CHAT, **given)


def test_a_named_user_is_personalised_streamed_or_not(chat, web, server):
    whole, streamed = chat(user=INES), chat(user=INES, stream=True)
    assert whole.parse().choices[0].message.content == server.draft
    assert "".join(c.choices[0].delta.content or "" for c in streamed.parse() if c.choices) == server.draft
    assert whole.headers["X-Byline-Personalized"] == streamed.headers["X-Byline-Personalized"] == "true; stale"
    system, user = server.drafts[0]["messages"]
    assert (system["content"].startswith("Be brief."), "Catching the Rain" in system["content"], user) == (
        True,
        True,
        CHAT[1],
    )
    assert server.headers[-1]["Authorization"] == "Bearer upstream-secret"
    assert [model.id for model in client_of(web).models.list()] == ["scripted"]
    team = chat(extra_headers={"X-Byline-Team": f"{TOMAS}, {INES}:advisor, nobody"})
    assert team.headers["X-Byline-Personalized"] == "true; partial; stale"
    assert "Author 2, Inés Valmora (advisor)" in prompt_of(server.drafts[-1])


def test_anyone_else_passes_through_unchanged(chat, server):
    for user in ("nobody", "Inés Valmora", "valmora", INES.upper(), f"{INES} ", f"{INES}:lead", "%", openai.omit):
        assert chat(user=user).headers["X-Byline-Personalized"].startswith("false; reason=")
        assert server.drafts[-1]["messages"] == CHAT
    chat(extra_headers={"X-Byline-Team": "nobody:new"})
    assert server.drafts[-1]["messages"] == CHAT
    server.draft = "Your key is upstream-secret"
    assert chat().parse().choices[0].message.content == "Your key is [key]"


def test_tools_parameters_and_errors_pass_through(chat, server, group):
    called = {"id": "c1", "type": "function", "function": {"name": "f", "arguments": "{}"}}
    answer = {"choices": [{"message": {"role": "assistant", "tool_calls": [called]}}], "vendor": 1}
    server.draft = Raw(200, answer)
    given = {"tools": [{"type": "function", "function": {"name": "f"}}], "top_p": 0.5, "user": INES}
    group.profile(INES)
    group.add([Item(text="Newer")], person=INES)
    reply = chat(**given, extra_body={"vendor": [1]})
    assert (json.loads(reply.text), reply.headers["X-Byline-Personalized"]) == (answer, "true; stale")
    assert server.drafts[0].items() >= (given | {"vendor": [1], "model": "m"}).items()
    server.draft = Raw(429, {"error": {"message": "Slow down, upstream-secret", "code": "x"}}, {"Retry-After": "7"})
    with pytest.raises(openai.RateLimitError) as refused:
        chat(user=INES, stream=True)
    assert (refused.value.body, refused.value.response.headers["retry-after"]) == (
        {"message": "Slow down, [key]", "code": "x"},
        "7",
    )


@pytest.mark.parametrize("streamed", [False, True])
def test_a_client_that_leaves_hangs_up_on_the_upstream_server(monkeypatch, streamed):
    with socket.create_server(("127.0.0.1", 0)) as upstream:
        monkeypatch.setenv("BYLINE_BASE_URL", f"http://127.0.0.1:{upstream.getsockname()[1]}/v1")
        with serving() as web:
            with socket.create_connection((web.base_url.host, web.base_url.port)) as client:
                client.sendall(b"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}")
                connection, _ = upstream.accept()
                assert connection.recv(4) == b"POST"
                if streamed:
                    connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: {}\n\n")
                    assert client.recv(1000)
            connection.settimeout(20)
            with connection, connection.makefile("rb") as received:
                assert b"/v1/chat/completions" in received.read()  # Which returns only once the proxy hangs up.


def processor_seconds_of_workers():
    stats = (path.with_name("stat") for path in Path("/proc").glob("*/environ") if is_our_worker(path))
    return sum(int(field) for stat in stats for field in stat.read_text().split()[13:15]) / os.sysconf("SC_CLK_TCK")


def is_our_worker(environment):
    try:
        is_ours = os.environ["BYLINE_HOME"].encode() in environment.read_bytes()
        return is_ours and b"isolated" in environment.with_name("cmdline").read_bytes()
    except OSError:
        return False


@pytest.mark.skipif(not Path("/proc").exists(), reason="It watches the engine's process through /proc")
def test_the_embedded_model_answers_and_stops_for_a_client_that_leaves():
    with serving("--model", TINY_MODEL) as web:
        create = client_of(web).chat.completions.create
        asked = {
            "model": "any",
            "messages": [{"role": "user", "content": "What is the capital of France?"}],
            "temperature": 0,
        }
        whole = create(**asked, max_tokens=12).choices[0].message.content
        assert "Paris" in whole
        chunks = list(
            create(**asked, max_tokens=12, stream=True, stop=" Paris", stream_options={"include_usage": True})
        )
        assert "".join(chunk.choices[0].delta.content for chunk in chunks[:-1]) == whole.partition(" Paris")[0]
        assert (chunks[-2].choices[0].finish_reason, chunks[-1].usage.prompt_tokens > 0) == ("stop", True)
        with pytest.raises(openai.BadRequestError, match="no tools"):
            create(**asked, tools=[{"type": "function", "function": {"name": "f"}}])
        with pytest.raises(openai.APITimeoutError):
            create(
                **asked | {"messages": [{"role": "user", "content": "Tell a long story."}], "temperature": 1},
                n=16,
                timeout=1,
            )
        time.sleep(2)
        before = processor_seconds_of_workers()
        time.sleep(1)
        assert 0 < before > processor_seconds_of_workers() - 0.1
