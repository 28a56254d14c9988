"""A real PostgreSQL server of our own, on 127.0.0.1 and a free port. It needs no pytest.

with PostgresServer() as server:
    url = server.new_database()    # empty, and with the password in it
    server.restart()               # as after a crash, on the same port
"""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

PATIENCE = 120


class NoPostgres(Exception):
    """It is not installed."""


def programs():
    on_path = shutil.which("initdb")
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if not (on_path or versions):
        raise NoPostgres("PostgreSQL's initdb is neither on PATH nor in /usr/lib/postgresql")
    return Path(on_path or versions[-1]).resolve().parent


class PostgresServer:
    def __init__(self, *, durable=True, **settings):
        """Without `durable` it never waits for the disk, which only a failure of the machine would show."""
        self._programs, self._names, self._process = programs(), count(1), None
        self._settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": "", "fsync": durable, **settings}
        self.password = secrets.token_hex(12)
        nobody = pwd.getpwnam("nobody")  # the server refuses to run as root
        self._user = {} if os.geteuid() else {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        try:
            self._initialise()
            with socket.create_server(("127.0.0.1", 0)) as free:
                self.port = free.getsockname()[1]
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def url(self, database="postgres"):
        return f"postgresql://debate:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self, options=""):
        name = f"ledger_{next(self._names)}"
        self._run(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def drop_database(self, url):
        self._run(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    @contextmanager
    def behind_pgbouncer(self, **settings):
        """Gives a function from a database's URL to its URL through the pooler."""
        if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
            raise NoPostgres("pgbouncer is neither on PATH nor in /usr/sbin")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        settings |= {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": "", "auth_file": "users"}
        lines = ["[databases]", f"* = host=127.0.0.1 port={self.port}", "[pgbouncer]", "auth_type = plain"]
        (self._folder / "pooler.ini").write_text("\n".join([*lines, *(f"{k} = {v}" for k, v in settings.items()), ""]))
        (self._folder / "users").write_text(f'"debate" "{self.password}"\n')
        how = {"cwd": self._folder, "stderr": subprocess.PIPE, "text": True, **self._user}
        with subprocess.Popen([program, "pooler.ini"], **how) as process:
            try:
                assert any("process up" in line for line in process.stderr), "PgBouncer did not start"
                threading.Thread(target=process.stderr.read, daemon=True).start()
                yield lambda url: url.replace(f":{self.port}/", f":{port}/")
            finally:
                process.kill()

    def start(self):
        settings = [f"--{name}={value}" for name, value in {**self._settings, "port": self.port}.items()]
        log = self._folder / "log"
        with log.open("a") as out:
            command = [self._programs / "postgres", "-D", "data", *settings]
            self._process = subprocess.Popen(command, cwd=self._folder, stdout=out, stderr=out, **self._user)
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return self._run("SELECT 1")
            except psycopg.OperationalError:
                if self._process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"PostgreSQL did not start:\n{log.read_text()}") from None
                time.sleep(0.05)

    def stop(self, *, crash=True):
        """A crash leaves the next start to recover from the write-ahead log."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._process.wait(PATIENCE)

    def restart(self, *, crash=True):
        self.stop(crash=crash)
        self.start()

    def _initialise(self):
        (self._folder / "password").write_text(self.password)
        if self._user:
            for path in (self._folder, self._folder / "password"):
                os.chown(path, self._user["user"], self._user["group"])
        options = ["--username=debate", "--pwfile=password", "--auth=password", "--encoding=UTF8", "--locale=C"]
        command = [self._programs / "initdb", "--no-sync", *options, "data"]
        done = subprocess.run(command, cwd=self._folder, capture_output=True, text=True, **self._user)
        if done.returncode:
            raise RuntimeError(f"initdb failed:\n{done.stderr}")

    def _run(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement)
