"""Gives every statement the ledger's settings and schema, and leaves them to nobody else.

A direct connection has a session of its own, which is set up once. A pooler may lend the server's session to another
client after any transaction, so there each transaction makes the settings anew with SET LOCAL.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.sql import SQL

from orchestrator.errors import LedgerError
from orchestrator.ledger.backends.interface import WAIT_SECONDS

_SETTINGS = (
    # Every query is written to follow an index. A batch fills the tables faster than the server gathers statistics on
    # them, and until it has, the planner would read whole tables instead.
    "enable_seqscan = off", "enable_hashjoin = off", "enable_mergejoin = off", "jit = off",
    # These free the locks of a machine that has vanished.
    "tcp_keepalives_idle = 30", "tcp_keepalives_interval = 10", "tcp_keepalives_count = 3",
    f"lock_timeout = '{WAIT_SECONDS}s'", "standard_conforming_strings = on", "extra_float_digits = 3",
    "default_transaction_isolation = 'read committed'",
)  # fmt: skip
_DURABLE = "SELECT set_config('synchronous_commit', 'on', {}) WHERE current_setting('synchronous_commit') = 'off'"
_SCHEMA = """
    SELECT coalesce(current_schema(), (parse_ident(wanted))[1]), current_setting('server_encoding')
    FROM nullif(trim(split_part(replace(current_setting('search_path'), '"$user",', ''), ',', 1)), '') AS wanted
"""
_SEARCH_PATH = re.compile(r"(?<!\S)(?:-c\s*|--)search[_-]path=((?:\\.|\S)*)", re.IGNORECASE)


class Session:
    def __init__(self, parameters: Mapping[str, Any], name: str) -> None:
        # A pooler refuses `options`, so we set the schema that they name.
        options = parameters.get("options", "")
        paths = [re.sub(r"\\(.)", r"\1", path) for path in _SEARCH_PATH.findall(options)]
        if paths:
            parameters = {**parameters, "options": _SEARCH_PATH.sub("", options).strip()}
        self.raw = psycopg.connect(autocommit=True, cursor_factory=psycopg.RawCursor, **parameters)
        try:
            # A pooler has to make up the process id that it gives a client.
            [(process,)] = self.raw.execute("SELECT pg_backend_pid()")
            self.is_pooled = process != self.raw.info.backend_pid
            self._set_up = self._settings(paths[-1] if paths else None)
            if self.is_pooled:
                self.raw.prepare_threshold = None  # a prepared statement would stay behind too
            else:
                self.raw.execute(self._set_up)
            with self.statement():
                [(self.schema, encoding)] = self.raw.execute(_SCHEMA)
            if encoding != "UTF8":
                raise LedgerError(f"{name}: its encoding is {encoding}, and a ledger needs a database in UTF8")
        except BaseException:
            self.raw.close()
            raise

    def begin(self, isolation: str = "READ COMMITTED", then: str = "") -> None:
        self.raw.execute(f"BEGIN ISOLATION LEVEL {isolation}; {self._set_up * self.is_pooled}; {then}", prepare=False)

    @contextmanager
    def statement(self) -> Iterator[None]:
        """Behind a pooler, one that is outside a transaction gets its own."""
        if not self.is_pooled or self.raw.pgconn.transaction_status != TransactionStatus.IDLE:
            yield
            return
        try:
            self.begin()
            yield
            self.raw.commit()
        except BaseException:
            with suppress(psycopg.Error):  # which leaves the first error to be told
                self.raw.rollback()
            raise

    def _settings(self, search_path: str | None) -> str:
        scope = "LOCAL" if self.is_pooled else "SESSION"
        schema = f"SET {scope} search_path TO DEFAULT"  # whatever another client has left
        if search_path is not None:
            schema = SQL("SELECT set_config('search_path', {}, {})").format(search_path, self.is_pooled).as_string()
        fixed = (f"SET {scope} {setting}" for setting in _SETTINGS)
        return "; ".join([*fixed, schema, _DURABLE.format(self.is_pooled)])
