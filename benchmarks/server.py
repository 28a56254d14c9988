"""How many single claims does the server take a second, and how long does a withdrawal take?

python -m benchmarks.server [singles] [withdrawal] [--claims N] [--postgres]
"""

import json
import os
import selectors
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from benchmarks.timing import DATA, DEBATE, PROJECT, RELEASED, at_commit, show, timed
from tests.support.books import Row, read

BOOKS, CONFIG = DATA / "books/claims.csv", DATA / "books/debate.toml"
CLIENTS = 16
WARM_UP = 64  # claims, which are not timed
AGENT = "scraper"


class Server:
    """Its client is one thread on bare sockets, since an HTTP library would take a core from the server."""

    def __init__(self, url: str, token: str) -> None:
        self._address, self._token = urlsplit(url), token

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
            f"POST {path} HTTP/1.1\r\nHost: {self._address.netloc}\r\nAuthorization: Bearer {self._token}\r\n"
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


def singles(new_ledger: Callable[[], object], size: int) -> None:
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
