"""How near a run of model debates comes to the least time that its calls could take: their latencies / concurrency.

python benchmarks/model_debates.py [DEBATES]

The model is a mock that changes nothing: behind OpenAI's client and an HTTP server in this process, or in Python as a
LangChain chat model. It takes 0.5 s a call, or an uneven time with that mean.
"""

import asyncio
import json
import random
import re
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import DEBATE, machine, show, timed
from orchestrator import Orchestrator
from orchestrator.testing import Prompt, ScriptedModel

CONCURRENCY = 64
LATENCY = 0.5
SPREAD = 0.6  # of the logarithm: one call in twenty takes over 1.1 s, and one in a thousand over 2.7 s

LATENCIES: dict[str, Callable[[Prompt], float]] = {
    "even": lambda _: LATENCY,
    "uneven": lambda prompt: LATENCY * random.Random(prompt.text).lognormvariate(-(SPREAD**2) / 2, SPREAD),
}


class Mock:
    """Keeps the start and the length of each call."""

    def __init__(self, latency: Callable[[Prompt], float]) -> None:
        self._latency = latency
        self.calls: list[tuple[float, float]] = []

    def answer(self, prompt: Prompt) -> dict:
        time.sleep(self._begin(prompt))
        return prompt.plain_reply()

    def serve(self) -> str:
        """Gives its address."""
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(asyncio.start_server(self._converse, "127.0.0.1", 0, backlog=1024))
        threading.Thread(target=loop.run_forever, daemon=True).start()
        return f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"

    def _begin(self, prompt: Prompt) -> float:
        seconds = self._latency(prompt)
        self.calls.append((time.perf_counter(), seconds))
        return seconds

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                request = json.loads(await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1])))
                prompt = Prompt(*(message["content"] for message in request["messages"]))
                seconds, body = self._begin(prompt), completion(prompt.plain_reply())
                await asyncio.sleep(seconds)
                head = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
                writer.write(head.encode() + body)
        writer.close()


def completion(reply: dict) -> bytes:
    choice = {"index": 0, "message": {"role": "assistant", "content": json.dumps(reply)}, "finish_reason": "stop"}
    usage = {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050}
    about = {"id": "c", "object": "chat.completion", "created": 1, "model": "mock"}
    return json.dumps(about | {"choices": [choice], "usage": usage}).encode()


def close_calls(debates: int) -> list[dict]:
    return [
        {"subject": f"Person {number}", "predicate": "date of death", "object": str(year)}
        | {"sources": [{"name": source, "tier": "tertiary", "passage": f"Person {number} died in {year}."}]}
        for number in range(debates)
        for year, source in ((1200 + number % 600, "Almanac"), (1204 + number % 600, "Primer"))
    ]


def by_command(claims: list[dict], mock: Mock, folder: Path) -> tuple[float, float]:
    path = folder / "claims.jsonl"
    path.write_text("".join(json.dumps(claim) + "\n" for claim in claims))
    model = ("--model", "openai:mock", "--base-url", mock.serve(), "--concurrency", CONCURRENCY)
    spent = timed(*DEBATE, "run", path, "--ledger", folder / "ledger.db", *model)
    return spent.seconds, spent.cpu_seconds


def in_python(claims: list[dict], mock: Mock, folder: Path) -> tuple[float, float]:
    started, cpu = time.perf_counter(), time.process_time()
    model = ScriptedModel(advocate=mock.answer, challenger=mock.answer, judge=mock.answer)
    with Orchestrator(folder / "ledger.db", config={}, model=model, concurrency=CONCURRENCY) as orchestrator:
        assert all(result.decision != "pending" for result in orchestrator.submit_many(claims))
    return time.perf_counter() - started, time.process_time() - cpu


def measure(debates: int, way: Callable[..., tuple[float, float]], kind: str) -> None:
    mock = Mock(LATENCIES[kind])
    with TemporaryDirectory() as folder:
        seconds, cpu_seconds = way(close_calls(debates), mock, Path(folder))
    least = sum(length for _, length in mock.calls) / CONCURRENCY
    calling = max(start + length for start, length in mock.calls) - mock.calls[0][0]
    print(
        f"\n{way.__name__.replace('_', ' ')}, {kind} latency: {len(mock.calls):,} calls need {least:.1f} s;"
        f" they took {seconds:.1f} s, and {cpu_seconds:.1f} s of CPU"
    )
    show("  start to finish / that", seconds / least, at_most=1.2 if kind == "even" else None)
    show("  first call to last reply / that", calling / least)


if __name__ == "__main__":
    print(machine())
    for way in (by_command, in_python):
        for kind in LATENCIES:
            measure(int(sys.argv[1]) if sys.argv[1:] else 500, way, kind)
