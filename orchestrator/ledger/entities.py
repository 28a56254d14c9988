"""Entities in the ledger. What matching takes from them is in the log; the dossiers and the directory are a cache."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import msgspec

from orchestrator.identify.names import identifier_form, identifier_in, mention_key, name_form, own_entity
from orchestrator.ledger.database import Database
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.config import Config
from orchestrator.schema.identity import Dossier, Entity, Filed, Identity, Mention, Referent
from orchestrator.text import digest, fold

_MOST_NAMESAKES = 200
_LIVE_DOSSIERS = """SELECT id, body FROM dossiers
    WHERE id IN (SELECT id FROM topics) OR id IN (SELECT id FROM homes)"""


class Known(NamedTuple):
    key: str
    referent: Referent


def dossiers(ledger: Ledger) -> dict[str, Dossier]:
    rows = ledger.db.unpacked(ledger.db.stream(_LIVE_DOSSIERS))
    return {home: msgspec.json.decode(body, type=Dossier) for home, body in rows}


def identities(ledger: Ledger, homes: Iterable[str] | None = None) -> dict[str, Identity]:
    sql = "SELECT id, document FROM identities"
    rows = ledger.db.stream(sql) if homes is None else ledger.db.rows_for(f"{sql} WHERE id IN (?)", homes)
    return {home: Identity.model_validate_json(document) for home, document in rows}


def keep_dossiers(ledger: Ledger, taken: Mapping[str, Dossier | None], *, afresh: bool) -> None:
    if afresh:
        ledger.db.write("DELETE FROM dossiers")
    else:
        ledger.db.write("DELETE FROM dossiers WHERE id = ?", [(home,) for home in taken])
    ledger.db.insert_packed("dossiers", ((home, msgspec.json.encode(found)) for home, found in taken.items() if found))


def keep_directory(ledger: Ledger, found: Iterable[Entity], mentions: Iterable[Filed]) -> None:
    """Writes only what has changed."""
    _make_equal(ledger.db, "entities", ("id",), {(e.id, e.model_dump_json()) for e in found})
    _make_equal(ledger.db, "mentions", ("form", "id"), {row for each in mentions for row in _rows(each)})


def _make_equal(db: Database, table: str, key: tuple[str, ...], wanted: set[tuple[str, ...]]) -> None:
    """`key` names the table's first columns."""
    stored = set(db.stream(f"SELECT * FROM {table}"))
    where = " AND ".join(f"{column} = ?" for column in key)
    db.write(f"DELETE FROM {table} WHERE {where}", [row[: len(key)] for row in stored - wanted])
    db.insert(table, sorted(wanted - stored))


def file_mention(ledger: Ledger, mention: Filed) -> None:
    ledger.db.write("INSERT INTO mentions VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", list(_rows(mention)))


def _rows(mention: Filed) -> Iterator[tuple[str, ...]]:
    """Under the hash of each of its forms, since a name may be too long for an index."""
    key, forms, referent = mention
    for form in {*forms, *[key] * bool(identifier_in(key))}:
        yield _short(form), _short(key), key, referent.entity, referent.certain


def _short(text: str) -> str:
    return digest(text)[:20]


def known_as(ledger: Ledger, mention: Mention) -> list[Known]:
    """The mentions that share its identifier, or the form of its name."""
    forms = {name_form(mention.meant), *[mention_key(mention)] * bool(mention.identifier)}
    return _known(ledger, "form", map(_short, forms))


def members(ledger: Ledger, entity: str) -> list[Known]:
    return _known(ledger, "entity", [entity])


def _known(ledger: Ledger, column: str, values: Iterable[str]) -> list[Known]:
    rows = ledger.db.rows_for(f"SELECT DISTINCT mention, entity, certain FROM mentions WHERE {column} IN (?)", values)
    return [Known(key, Referent(entity=entity, certain=certain)) for key, entity, certain in sorted(rows)]


def known_by_name(ledger: Ledger, name: str) -> list[Known]:
    """Of a name, after aliases, or of an identifier."""
    return known_as(ledger, Mention(name, name, identifier_form(name)))


def ids_named(ledger: Ledger, name: str) -> list[str]:
    """The entities that have this name, identifier or id. A name that is spelled just so goes before its variants."""
    name = canonical_name(ledger, name)
    known = known_by_name(ledger, name)
    exact = [each for each in known if each.key == fold(name) or identifier_in(each.key)]
    return sorted({each.referent.entity for each in exact or known}) or [name, own_entity(fold(name))]


def canonical_name(ledger: Ledger, name: str) -> str:
    """Through the aliases in force."""
    settings = ledger.settings()
    return Config(aliases=settings["config"].get("aliases", {})).canonical(name) if settings else name


def about(ledger: Ledger, name: str) -> tuple[str, list[str]]:
    """A condition on positions in SQL, with its values: that their subject goes by this name."""
    ids = ids_named(ledger, name)[:_MOST_NAMESAKES]
    return f"(subject = ? OR entity IN ({', '.join('?' * len(ids))}))", [fold(canonical_name(ledger, name)), *ids]


def entities(ledger: Ledger, ids: Iterable[str] | None = None) -> list[Entity]:
    """In the order of their names."""
    sql = "SELECT document FROM entities"
    rows = ledger.db.stream(sql) if ids is None else ledger.db.rows_for(f"{sql} WHERE id IN (?)", ids)
    found = (Entity.model_validate_json(document) for (document,) in rows)
    return sorted(found, key=lambda entity: (name_form(entity.names[0]), entity.id))


def topics_about(ledger: Ledger, ids: Iterable[str]) -> list[str]:
    rows = ledger.db.rows_for("SELECT wording, topic FROM positions WHERE entity IN (?)", ids)
    return list(dict.fromkeys(topic for _, topic in sorted(rows)))


def subjects_of(ledger: Ledger, topics: Iterable[str]) -> set[str]:
    rows = ledger.db.rows_for("SELECT DISTINCT entity FROM positions WHERE topic IN (?)", topics)
    return {entity for (entity,) in rows if entity}


def ids_after(ledger: Ledger, after: str, limit: int) -> list[str]:
    return [key for (key,) in ledger.db.rows("SELECT id FROM entities WHERE id > ? ORDER BY id LIMIT ?", after, limit)]


def referents(ledger: Ledger) -> dict[str, Referent]:
    """By the key of each mention."""
    rows = ledger.db.stream("SELECT DISTINCT mention, entity, certain FROM mentions")
    return {key: Referent(entity=entity, certain=certain) for key, entity, certain in rows}
