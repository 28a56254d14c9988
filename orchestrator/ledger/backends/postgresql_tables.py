"""The migrations as PostgreSQL takes them, and what only it needs."""

import re
from collections.abc import Iterator

from orchestrator.ledger.migrations import FIRST_FORMAT, FORMAT_VERSION, PACKED_FORMAT, ForSQLite, migrations_after

# An entry of a B-tree holds 2,700 bytes, and a subject, a premise or a source's name may be longer. SP-GiST finds
# text of any length, and the order of the export comes from an index of each subject's start.
SUBJECT_START = "left({}, 300)"

# "C" compares bytes, as SQLite does, whatever the server's locale.
_TYPES = {"INTEGER": "BIGINT", "REAL": "DOUBLE PRECISION", "TEXT": 'TEXT COLLATE "C"', "BLOB": "BYTEA"}
_TYPE = re.compile(rf"\b({'|'.join(_TYPES)})\b")

_APPEND_ONLY = (
    "CREATE TRIGGER events_are_never_changed BEFORE UPDATE ON events EXECUTE FUNCTION refuse_change()",
    "CREATE TRIGGER events_are_never_removed BEFORE DELETE OR TRUNCATE ON events EXECUTE FUNCTION refuse_change()",
)
_BY_SUBJECT = (
    "CREATE INDEX positions_by_subject ON positions USING spgist (subject)",
    f"CREATE INDEX positions_in_order ON positions ({SUBJECT_START.format('subject')})",
)
_WITH_THE_FIRST = (
    "CREATE TABLE ledger_format (version INTEGER NOT NULL)",
    "INSERT INTO ledger_format VALUES (0)",
    "CREATE SEQUENCE event_numbers OWNED BY events.seq",
    "CREATE UNLOGGED TABLE held_keys (key BIGINT PRIMARY KEY)",
    """CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = 'the log is append-only'; END $$""",
    *_APPEND_ONLY,
    # SQLite's two functions that the queries use.
    "CREATE FUNCTION instr(text, text) RETURNS integer LANGUAGE sql IMMUTABLE AS 'SELECT strpos($1, $2)'",
    """CREATE FUNCTION json_extract(text, jsonpath) RETURNS text LANGUAGE sql IMMUTABLE
        AS $$ SELECT jsonb_path_query_first($1::jsonb, $2) #>> '{}' $$""",
    "DROP INDEX positions_by_subject, premises_by_premise",
    "ALTER TABLE premises DROP CONSTRAINT premises_pkey",
    "ALTER TABLE credits DROP CONSTRAINT credits_pkey",
    *_BY_SUBJECT,
    "CREATE INDEX premises_by_claim ON premises (claim)",
    "CREATE INDEX premises_by_premise ON premises USING spgist (premise)",
    "CREATE UNIQUE INDEX credits_once ON credits (claim, kind, md5(name))",
    "CREATE INDEX credits_by_name ON credits USING spgist (name)",
)
_OWN = {
    FIRST_FORMAT: _WITH_THE_FIRST,
    5: (
        "CREATE INDEX passage_index ON passage_terms USING gin (to_tsvector('simple', terms)) WITH (fastupdate = off)",
    ),
    PACKED_FORMAT: ("ALTER SEQUENCE event_numbers OWNED BY events.seq", *_APPEND_ONLY, *_BY_SUBJECT),
}


def statements_since(version: int) -> Iterator[str]:
    for migration in migrations_after(version):
        for statement in migration.statements:
            if not isinstance(statement, ForSQLite):
                yield _TYPE.sub(lambda found: _TYPES[found[0]], statement).removesuffix("WITHOUT ROWID")
        yield from _OWN.get(migration.format, ())
    yield f"UPDATE ledger_format SET version = {FORMAT_VERSION}"
