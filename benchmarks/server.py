"""How many single claims does the server take a second, and how long does a withdrawal take?

python benchmarks/server.py [singles] [withdrawal] [--claims N] [--postgres]
"""

import argparse
import json
import os
import random
import re
import selectors
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import httpx

from benchmarks.timing import DATA, DEBATE, PROJECT, RELEASED, at_commit, machine, show, timed
from orchestrator import Orchestrator
from orchestrator.ledger.ledger import Ledger
from tests.support.books import Row, read
from tests.support.serving import bearer, csrf

BOOKS, CONFIG = DATA / "books/claims.csv", DATA / "books/debate.toml"
CLIENTS = 16
WARM_UP = 64  # claims, which are not timed
AGENT = "scraper"
LEDGER_PER_CLAIM = 14  # claims in the ledger for each of the agent's, so that 2,400 go with all of the books


class Server:
    """Its client is one thread on bare sockets, since an HTTP library would take a core from the server."""

    def __init__(self, url: str, token: str) -> None:
        self.url, self.token, self._address = url, token, urlsplit(url)

    def post(self, path: str, bodies: Sequence[object], clients: int = 1) -> list[float]:
        """Each client sends the next body once it has its last reply. Gives the seconds that each reply took."""
        requests, waits = iter([self._request(path, body) for body in bodies]), []
        with selectors.DefaultSelector() as waiting, ExitStack() as stack:

            def send(client: socket.socket) -> None:
                if request := next(requests, None):
                    waiting.register(client, selectors.EVENT_READ, (time.perf_counter(), bytearray()))
                    client.sendall(request)

            for _ in range(clients):
                send(stack.enter_context(socket.create_connection((self._address.hostname, self._address.port))))
            while waiting.get_map():
                for (client, _, _, (sent, reply)), _ in waiting.select():
                    reply += client.recv(1 << 20) or sys.exit("the server hung up")
                    if _is_whole(reply):
                        waits.append(time.perf_counter() - sent)
                        waiting.unregister(client)
                        send(client)
        return waits

    def _request(self, path: str, body: object) -> bytes:
        sent = json.dumps(body)
        return (
            f"POST {path} HTTP/1.1\r\nHost: {self._address.netloc}\r\nAuthorization: Bearer {self.token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(sent)}\r\n\r\n{sent}"
        ).encode()


def _is_whole(reply: bytearray) -> bool:
    head, found, body = reply.partition(b"\r\n\r\n")
    if not found or len(body) < int(head.lower().partition(b"content-length:")[2].split()[0]):
        return False
    if head.split()[1] not in (b"200", b"202"):
        sys.exit(f"the server answered {reply[:1000].decode()}")
    return True


@contextmanager
def serving(ledger: object, tree: Path = PROJECT) -> Iterator[Server]:
    made = timed(*DEBATE, "token", "create", "benchmark", "--role", "reviewer", "--ledger", ledger, "--json", tree=tree)
    command = [*DEBATE, "serve", "--port", "0", "--json", "--ledger", str(ledger), "--config", str(CONFIG)]
    env = os.environ | {"PYTHONPATH": str(tree)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=tree, env=env) as process:
        try:
            yield Server(json.loads(process.stdout.readline())["url"], json.loads(made.output)["token"])
        finally:
            process.terminate()


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def fresh_subjects(size: int) -> list[Row]:
    death = {"predicate": "date of death", "tier": "primary"}
    return [
        death | {"subject": f"Person {n}", "object": f"{n % 900 + 1000}", "source": f"Roll {n % 7}"}
        for n in range(size)
    ]


def singles(new_ledger: Callable[[], str], size: int) -> None:
    books = read(BOOKS)
    loads = {
        "fresh subjects": fresh_subjects(WARM_UP + size),
        "the first rows of the books": books[: WARM_UP + size],
        "whole books, row by row": sorted(books, key=lambda row: row["subject"])[: WARM_UP + size],
    }
    for name, claims in loads.items():
        rates = []
        for version, tree in (("released", at_commit(RELEASED)), ("now", PROJECT)):
            with serving(new_ledger(), tree) as server:
                alone = median(server.post("/v1/claims", claims[:WARM_UP]))
                started = time.perf_counter()
                waits = server.post("/v1/claims", claims[WARM_UP:], CLIENTS)
                rates.append(size / (time.perf_counter() - started))
            print(
                f"  {version}: {rates[-1]:.0f} claims a second, "
                f"with a median wait of {1000 * median(waits):.0f} ms, and of {1000 * alone:.0f} ms for one client"
            )
        show(f"claims a second from {CLIENTS} clients ({name}), against released", rates[1] / rates[0], at_least=5)


def withdrawal(new_ledger: Callable[[], str], size: int) -> None:
    """The claims are submitted in the quickest way, as one batch. The command and the pages preview the withdrawal."""
    books = sorted(read(BOOKS), key=lambda row: row["subject"])[: size * LEDGER_PER_CLAIM]
    random.Random(0).shuffle(books)
    cases = {"fresh subjects": (fresh_subjects(size), []), "rows among the other books": (books[:size], books[size:])}
    surfaces = {"the command": _by_command, "HTTP": _by_http, "the pages": _by_pages, "Python": _by_python}
    for name, (own, others) in cases.items():
        base, claims = new_ledger(), [claim | {"agent": AGENT} for claim in own]
        with Orchestrator(base, config=CONFIG) as orchestrator:
            orchestrator.submit_many(others)
        for surface, measure in surfaces.items():
            timed(*DEBATE, "copy", base, ledger := new_ledger())
            submitting, withdrawing = measure(ledger, claims)
            print(f"  {size:,} claims submitted in {submitting:.1f} s, and withdrawn in {withdrawing:.1f} s")
            show(f"time to withdraw ({name}, {surface}), against submitting", withdrawing / submitting, at_most=1)


def _by_command(ledger: str, claims: list[Row]) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "claims.json")).write_text(json.dumps(claims))
        submitting = timed(*DEBATE, "run", file, "--ledger", ledger, "--config", CONFIG, "--json").seconds
    withdraw = (*DEBATE, "withdraw", "--agent", AGENT, "--ledger", ledger)
    return submitting, timed(*withdraw, "--dry-run").seconds + timed(*withdraw, "--why", "x", "--who", "x").seconds


def _by_http(ledger: str, claims: list[Row]) -> tuple[float, float]:
    with serving(ledger) as server:
        [submitting] = server.post("/v1/claims", [claims])
        started = time.perf_counter()
        server.post("/v1/interventions", [{"action": "withdraw_agent", "agent": AGENT, "why": "x"}])
        with Ledger(ledger) as watched:
            while watched.unfinished_topics():  # the reply may come before the work is done
                time.sleep(0.05)
        return submitting, time.perf_counter() - started


def _by_pages(ledger: str, claims: list[Row]) -> tuple[float, float]:
    with serving(ledger) as server, httpx.Client(base_url=server.url, timeout=None, trust_env=False) as client:
        [submitting] = server.post("/v1/claims", [claims])
        client.headers.update(bearer(server.token))
        form = {"csrf": csrf(client), "choice": f"action=withdraw_agent&agent={AGENT}", "why": "x"}
        started = time.perf_counter()
        form |= re.findall(r'name="(reach|seen)" value="(.*?)"', client.post("/act/decide", data=form).text)
        if not client.post("/act/decide", data=form).is_redirect:
            sys.exit("the pages refused the withdrawal")
        return submitting, time.perf_counter() - started


def _by_python(ledger: str, claims: list[Row]) -> tuple[float, float]:
    """A program withdraws its claims by replacing their document with an empty one."""
    with Orchestrator(ledger, config=CONFIG) as orchestrator:
        submitting = seconds(orchestrator.submit_many, claims, document=AGENT)
        return submitting, seconds(orchestrator.submit_many, [], document=AGENT, replace=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (singles, withdrawal)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts)
    parser.add_argument("--claims", type=int, default=2400)
    parser.add_argument("--postgres", action="store_true", help="start a PostgreSQL server, and use it for the ledgers")
    given = parser.parse_args()
    print(machine())
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        new_ledger = (f"{scratch}/{number}.db" for number in count()).__next__
        if given.postgres:
            from tests.support.postgres import PostgresServer

            new_ledger = stack.enter_context(PostgresServer()).new_database
        for name in given.parts:
            parts[name](new_ledger, given.claims)
