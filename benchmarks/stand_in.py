"""A stand-in for a model server, in a process of its own. It is no model: it echoes words, after a fixed delay."""

import asyncio
import contextlib
import json
import re
import subprocess
import sys


@contextlib.contextmanager
def stand_in(seconds=0):
    with subprocess.Popen([sys.executable, __file__, str(seconds)], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f"http://127.0.0.1:{process.stdout.readline().strip()}/v1"
        finally:
            process.kill()


def answer(body):
    prompt = body["messages"][-1]["content"]
    openings = re.findall(r"^\d+\. (\S+ \S+)", prompt, re.MULTILINE)
    text = json.dumps({"interests": openings[:4]}) if "response_format" in body else "Words From a Stand-in"
    return {"choices": [{"message": {"content": text}, "finish_reason": "stop"}] * body.get("n", 1)}


async def converse(reader, writer):
    with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
        while head := await reader.readuntil(b"\r\n\r\n"):
            content = b"{}"
            if size := re.search(rb"content-length: (\d+)", head.lower()):
                content = json.dumps(answer(json.loads(await reader.readexactly(int(size[1]))))).encode()
                await asyncio.sleep(float(sys.argv[1]))
            writer.write(
                b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
                % (len(content), content)
            )


async def main():
    server = await asyncio.start_server(converse, "127.0.0.1", 0, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
