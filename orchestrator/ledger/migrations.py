"""The tables of a ledger. Each migration takes it to the next format.

A released migration is never edited: a change of format is a new entry. Statements are written for SQLite, and
`backends.postgresql_tables` gives their types the names that PostgreSQL has for them.
"""

from typing import NamedTuple


class ForSQLite(str):
    """A statement that PostgreSQL skips: it has its own way."""


class Migration(NamedTuple):
    format: int  # which it leads to
    statements: tuple[str, ...]


FIRST_FORMAT = 4  # the oldest that can be opened
PACKED_FORMAT = 6
REPACKED = ("events", "polls", "dossiers")  # on the way to it

_APPEND_ONLY = (
    ForSQLite("""CREATE TRIGGER events_are_never_changed BEFORE UPDATE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"""),
    ForSQLite("""CREATE TRIGGER events_are_never_removed BEFORE DELETE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"""),
)

MIGRATIONS = (
    Migration(
        FIRST_FORMAT,
        (
            """CREATE TABLE events (seq INTEGER PRIMARY KEY, type TEXT NOT NULL, version INTEGER NOT NULL,
                at TEXT NOT NULL, hash TEXT NOT NULL, body TEXT NOT NULL, chain INTEGER NOT NULL DEFAULT 1,
                follows TEXT)""",
            *_APPEND_ONLY,
            "CREATE TABLE head (id INTEGER PRIMARY KEY, seq INTEGER NOT NULL, hash TEXT NOT NULL)",
            "CREATE TABLE settings (id INTEGER PRIMARY KEY, seq INTEGER NOT NULL, digest TEXT NOT NULL)",
            """CREATE TABLE claims (id TEXT PRIMARY KEY, seq INTEGER NOT NULL, topic TEXT NOT NULL,
                position TEXT, placement TEXT)""",
            "CREATE INDEX claims_by_topic ON claims (topic, seq)",
            """CREATE TABLE topics (id TEXT PRIMARY KEY, revision INTEGER NOT NULL, state TEXT NOT NULL,
                panel TEXT, document TEXT)""",
            "CREATE INDEX topics_by_state ON topics (state)",
            """CREATE TABLE positions (id TEXT PRIMARY KEY, topic TEXT NOT NULL, subject TEXT NOT NULL,
                wording TEXT NOT NULL, status TEXT NOT NULL, is_leading INTEGER NOT NULL, score REAL NOT NULL,
                marker TEXT NOT NULL, approach TEXT NOT NULL, reason TEXT NOT NULL, document TEXT NOT NULL)""",
            "CREATE INDEX positions_by_topic ON positions (topic)",
            """CREATE TABLE debates (id TEXT PRIMARY KEY, seq INTEGER NOT NULL, topic TEXT NOT NULL,
                case_id TEXT NOT NULL, panel TEXT NOT NULL)""",
            "CREATE INDEX debates_by_topic ON debates (topic)",
            "CREATE TABLE replies (id INTEGER PRIMARY KEY, turn TEXT NOT NULL)",
            "CREATE INDEX replies_by_turn ON replies (turn)",
            "CREATE TABLE claims_with_text (id TEXT PRIMARY KEY)",
            "CREATE TABLE links (id TEXT PRIMARY KEY, topic TEXT NOT NULL, document TEXT NOT NULL)",
            "CREATE INDEX links_by_topic ON links (topic)",
            "CREATE TABLE homes (id TEXT PRIMARY KEY, topic TEXT NOT NULL)",
            "CREATE INDEX homes_by_topic ON homes (topic)",
            "CREATE TABLE bearings (id TEXT PRIMARY KEY, document TEXT NOT NULL)",
            "CREATE TABLE premises (claim TEXT NOT NULL, premise TEXT NOT NULL, PRIMARY KEY (claim, premise))",
            "CREATE INDEX premises_by_premise ON premises (premise)",
            "CREATE TABLE track_records (id INTEGER PRIMARY KEY, seq INTEGER NOT NULL)",
            "CREATE TABLE marks (id TEXT PRIMARY KEY, document TEXT NOT NULL)",
            "CREATE TABLE overrides (id INTEGER PRIMARY KEY, target TEXT NOT NULL, document TEXT NOT NULL)",
            "CREATE INDEX overrides_by_target ON overrides (target)",
            "CREATE TABLE grades (id TEXT PRIMARY KEY, seq INTEGER NOT NULL)",
            # These five are caches, which are made again from the claims and not from the log.
            "CREATE TABLE bookmarks (id TEXT PRIMARY KEY, seq INTEGER NOT NULL)",
            """CREATE TABLE statements (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, claim TEXT NOT NULL,
                vector BLOB)""",
            "CREATE TABLE statement_keys (key INTEGER, number INTEGER, PRIMARY KEY (key, number)) WITHOUT ROWID",
            "CREATE TABLE polls (id TEXT PRIMARY KEY, document TEXT NOT NULL)",
            "CREATE TABLE source_report (document TEXT NOT NULL)",
            "CREATE INDEX events_by_type ON events (type, seq)",
            "CREATE TABLE runs (id INTEGER PRIMARY KEY)",
            """CREATE TABLE spending (id TEXT PRIMARY KEY, calls INTEGER NOT NULL, input_tokens INTEGER NOT NULL,
                output_tokens INTEGER NOT NULL)""",
            """CREATE TABLE interventions (id INTEGER PRIMARY KEY, seq INTEGER NOT NULL, action TEXT NOT NULL,
                document TEXT, undone TEXT, revision INTEGER)""",
            "CREATE INDEX interventions_by_action ON interventions (action, undone)",
            "CREATE TABLE anchors (claim TEXT, intervention INTEGER, PRIMARY KEY (claim, intervention)) WITHOUT ROWID",
            "CREATE INDEX anchors_by_intervention ON anchors (intervention)",
            # Wide enough to answer a search without reading the documents.
            "CREATE INDEX positions_by_subject ON positions (subject, wording, id, status, marker, is_leading, topic)",
            # A cache: the sources and the agent of each claim.
            "CREATE TABLE credits (kind TEXT, name TEXT, claim TEXT, PRIMARY KEY (kind, name, claim)) WITHOUT ROWID",
            # No part of the log: who may use the server has no bearing on an outcome.
            """CREATE TABLE tokens (id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, name TEXT NOT NULL,
                role TEXT NOT NULL, created TEXT NOT NULL, revoked TEXT, number INTEGER)""",
            # Each chain after the first. `head` has a row for each chain.
            "CREATE TABLE chains (id INTEGER PRIMARY KEY)",
            # No part of the log: the name of a cluster's queue, and its latest job.
            "CREATE TABLE identity (id INTEGER PRIMARY KEY, name TEXT NOT NULL)",
            "CREATE TABLE job (id TEXT PRIMARY KEY, document TEXT NOT NULL)",
            "CREATE TABLE job_topics (id TEXT PRIMARY KEY, batch INTEGER NOT NULL, is_asked INTEGER NOT NULL)",
        ),
    ),
    Migration(
        5,
        (
            # Finds the events that resolved a topic.
            """CREATE TABLE resolutions (id INTEGER PRIMARY KEY, topic TEXT NOT NULL, debate TEXT,
                drops_positions INTEGER NOT NULL)""",
            "CREATE INDEX resolutions_by_topic ON resolutions (topic, id)",
            "CREATE INDEX resolutions_by_debate ON resolutions (debate) WHERE debate IS NOT NULL",
            "CREATE INDEX resolutions_that_drop ON resolutions (id) WHERE drops_positions = 1",
            "CREATE TABLE identities (id TEXT PRIMARY KEY, document TEXT NOT NULL)",
            # These three are caches, which are made again from the claims.
            "CREATE TABLE dossiers (id TEXT PRIMARY KEY, document TEXT NOT NULL)",
            "CREATE TABLE entities (id TEXT PRIMARY KEY, document TEXT NOT NULL)",
            """CREATE TABLE mentions (form TEXT, id TEXT, mention TEXT NOT NULL, entity TEXT NOT NULL,
                certain TEXT NOT NULL, PRIMARY KEY (form, id)) WITHOUT ROWID""",
            "CREATE INDEX mentions_by_entity ON mentions (entity)",
            # The library. A document is known by its edition, which is a hash of its id, citation and text.
            "CREATE TABLE documents (id TEXT PRIMARY KEY, seq INTEGER NOT NULL, document TEXT NOT NULL)",
            "CREATE TABLE passages (id INTEGER PRIMARY KEY, edition TEXT NOT NULL, document TEXT NOT NULL)",
            "CREATE INDEX passages_by_edition ON passages (edition, id)",
            # A cache, so that a later release can stem words in another way.
            "CREATE TABLE passage_terms (id INTEGER PRIMARY KEY, terms TEXT NOT NULL)",
            ForSQLite("""CREATE VIRTUAL TABLE passage_index
                USING fts5(terms, content = passage_terms, content_rowid = id, tokenize = ascii)"""),
            ForSQLite("""CREATE TRIGGER terms_are_indexed AFTER INSERT ON passage_terms
                BEGIN INSERT INTO passage_index (rowid, terms) VALUES (new.id, new.terms); END"""),
            ForSQLite("""CREATE TRIGGER terms_leave_the_index AFTER DELETE ON passage_terms BEGIN
                INSERT INTO passage_index (passage_index, rowid, terms) VALUES ('delete', old.id, old.terms); END"""),
            # The answers that a topic gives to the experts' checks, and those that its own checks were given.
            """CREATE TABLE grounds (topic TEXT, question TEXT, is_own INTEGER, answers TEXT NOT NULL,
                PRIMARY KEY (topic, question, is_own)) WITHOUT ROWID""",
            "CREATE INDEX grounds_by_question ON grounds (question, is_own)",
            # A cache: the homes that have an entity as their object.
            "CREATE TABLE referrals (id TEXT, home TEXT, PRIMARY KEY (id, home)) WITHOUT ROWID",
            # No part of the log: the uploads that are not finished, with their files, and how columns were mapped.
            "CREATE TABLE uploads (id TEXT PRIMARY KEY, document TEXT NOT NULL)",
            "CREATE TABLE upload_parts (id TEXT, number INTEGER, part BLOB NOT NULL, PRIMARY KEY (id, number))",
            "CREATE TABLE layouts (id TEXT PRIMARY KEY, number INTEGER NOT NULL, document TEXT NOT NULL)",
            "ALTER TABLE spending ADD COLUMN cached_tokens INTEGER NOT NULL DEFAULT 0",
            "ALTER TABLE spending ADD COLUMN cache_write_tokens INTEGER NOT NULL DEFAULT 0",
            "ALTER TABLE spending ADD COLUMN reasoning_tokens INTEGER NOT NULL DEFAULT 0",
        ),
    ),
    Migration(
        PACKED_FORMAT,
        (
            # `upgrading` fills the tables that follow, from these and from the log. A `body` is as `packing` makes it.
            ForSQLite("DROP TRIGGER IF EXISTS events_are_never_changed"),
            ForSQLite("DROP TRIGGER IF EXISTS events_are_never_removed"),
            "DROP INDEX events_by_type",
            *(f"ALTER TABLE {table} RENAME TO former_{table}" for table in REPACKED),
            *(f"DROP TABLE IF EXISTS {view}" for view in ("claims", "positions", "files", "file_claims")),
            "CREATE TABLE shared_texts (hash BLOB NOT NULL, sample_of TEXT, body BLOB NOT NULL)",
            "CREATE INDEX shared_texts_by_hash ON shared_texts (hash)",
            "CREATE INDEX samples ON shared_texts (sample_of) WHERE sample_of IS NOT NULL",
            # The check also stops an earlier release that had the ledger open while it was upgraded.
            """CREATE TABLE events (seq INTEGER PRIMARY KEY, type TEXT NOT NULL, version INTEGER NOT NULL,
                at TEXT NOT NULL, hash BLOB NOT NULL CHECK (length(hash) = 32), body BLOB NOT NULL,
                chain INTEGER NOT NULL DEFAULT 1, follows TEXT)""",
            *_APPEND_ONLY,
            "CREATE INDEX events_by_type ON events (type, seq) WHERE type != 'claim_submitted'",
            "CREATE TABLE polls (id TEXT PRIMARY KEY, body BLOB NOT NULL)",
            "CREATE TABLE dossiers (id TEXT PRIMARY KEY, body BLOB NOT NULL)",
            """CREATE TABLE claims (id TEXT NOT NULL UNIQUE, seq INTEGER PRIMARY KEY, topic TEXT NOT NULL,
                position TEXT, decision TEXT, debate TEXT, remarks TEXT)""",
            "CREATE INDEX claims_by_topic ON claims (topic)",
            # The whole position is in the event `seq`, at that `place` among its positions.
            """CREATE TABLE positions (id TEXT PRIMARY KEY, topic TEXT NOT NULL, subject TEXT NOT NULL,
                wording TEXT NOT NULL, status TEXT NOT NULL, is_leading INTEGER NOT NULL, score REAL NOT NULL,
                marker TEXT NOT NULL, approach TEXT NOT NULL, reason TEXT NOT NULL, entity TEXT, object_entity TEXT,
                borrows INTEGER NOT NULL, seq INTEGER NOT NULL, place INTEGER NOT NULL, probability REAL)""",
            "CREATE INDEX positions_by_topic ON positions (topic)",
            "CREATE INDEX positions_by_entity ON positions (entity)",
            "CREATE INDEX positions_by_object ON positions (object_entity) WHERE object_entity IS NOT NULL",
            # Wide enough to answer a search by itself.
            ForSQLite("""CREATE INDEX positions_by_subject
                ON positions (subject, wording, id, status, marker, is_leading, topic)"""),
            "ALTER TABLE statements ADD COLUMN nearest BLOB",
            # A file's number is that of the first event that names it.
            "CREATE TABLE files (id TEXT PRIMARY KEY, name TEXT NOT NULL, number INTEGER NOT NULL UNIQUE)",
            """CREATE TABLE file_claims (file INTEGER, claim TEXT, is_current INTEGER NOT NULL,
                PRIMARY KEY (claim, file)) WITHOUT ROWID""",
            "CREATE INDEX file_claims_by_file ON file_claims (file)",
        ),
    ),
)
FORMAT_VERSION = MIGRATIONS[-1].format
TABLES = tuple({sql.split()[2]: None for m in MIGRATIONS for sql in m.statements if sql.startswith("CREATE TABLE")})
VIEWS = (
    "settings", "claims", "topics", "positions", "debates", "replies", "claims_with_text", "links", "homes",
    "bearings", "premises", "track_records", "marks", "overrides", "grades", "runs", "spending", "interventions",
    "anchors", "files", "file_claims", "resolutions", "identities", "documents", "passages", "grounds",
)  # fmt: skip


def migrations_after(format: int) -> list[Migration]:
    """An empty database has format 0."""
    return [migration for migration in MIGRATIONS if migration.format > format]
