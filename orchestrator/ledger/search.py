"""Finds positions by subject, text, source, agent, status and marker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz import fuzz, process

from orchestrator.identify.works import name_key
from orchestrator.ledger import queries
from orchestrator.ledger.attributions import CONTAINS, Attribution, attributed_positions, containing
from orchestrator.ledger.entities import about
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.config import Config
from orchestrator.schema.outcome import PositionRecord, Status
from orchestrator.text import fold

_MOST_NAMES = 100  # from the configuration, for one part of a name
_MOST_WORDS = 30  # the rest of a longer text is taken as a phrase
_MOST_LOOKED_UP = 2000  # past this many positions, going through the index is quicker

Test = tuple[str, Sequence[object]]  # a condition in SQL, and its values


@dataclass(frozen=True)
class Search:
    """A position has to meet all that is given. Its source and its agent have to be those of one claim."""

    subject: str = ""
    text: str = ""
    source: str = ""
    agent: str = ""
    whole_names: bool = False
    statuses: tuple[Status, ...] = ()
    pending: bool = False
    leading: bool = False
    marker: str = ""  # a part of its tag, such as `V` or `*`


class SearchResults(NamedTuple):
    total: int
    positions: list[PositionRecord]


def find_positions(ledger: Ledger, search: Search, start: int, limit: int) -> SearchResults:
    """In the order of the export. Call it within a transaction."""
    config = Config.model_validate((ledger.settings() or {}).get("config", {}))
    tests = [*_on_words(search, config, ledger), *_on_standing(search)]
    wanted = list(_attributions(search, config))
    attributed = attributed_positions(ledger, wanted) if wanted else None
    if attributed is not None and len(attributed) <= _MOST_LOOKED_UP:
        tests.append(_among("id", list(attributed)))
    where = " AND ".join(f"({sql})" for sql, _ in tests) or "1 = 1"
    values = [value for _, own in tests for value in own]
    ordered = f"SELECT id FROM positions WHERE {where} ORDER BY {ledger.db.dialect.position_order}"
    if attributed is None:
        [(total,)] = ledger.db.rows(f"SELECT count(*) FROM positions WHERE {where}", *values)
        shown = max(0, min(limit, total - start))  # so that the last one found ends the scan
        ids = [key for (key,) in ledger.db.rows(f"{ordered} LIMIT ? OFFSET ?", *values, shown, start)]
    else:
        ids = [key for (key,) in ledger.db.stream(ordered, *values) if key in attributed]
        total, ids = len(ids), ids[start : start + limit]
    records = queries.position_records(ledger, ids)
    return SearchResults(total, [records[key] for key in ids])


def similar_subject(ledger: Ledger, name: str) -> str | None:
    """What may have been meant by a subject that the ledger lacks."""
    best = process.extractOne(fold(name), queries.subjects(ledger), scorer=fuzz.ratio, score_cutoff=70)
    if best is None or fold(name) in best[0]:
        return None
    sql = "SELECT document FROM positions WHERE subject = ? ORDER BY wording, id LIMIT 1"
    [(document,)] = ledger.db.rows(sql, best[0])
    return PositionRecord.model_validate_json(document).subject


def _among(column: str, values: Sequence[object]) -> Test:
    return f"{column} IN ({', '.join('?' * len(values))})" if values else "1 = 0", values


def _on_words(search: Search, config: Config, ledger: Ledger) -> Iterator[Test]:
    if name := fold(search.subject):
        meant = fold(config.canonical(name))
        if search.whole_names:
            yield about(ledger, search.subject)
        else:
            aliased = [fold(key) for key, others in config.aliases.items() if any(name in fold(o) for o in others)]
            among, names = _among("subject", aliased[:_MOST_NAMES])
            entity, ids = about(ledger, search.subject)
            # A sentence may come with no subject, and then its words stand for one.
            in_words = f"subject = '' AND (wording {CONTAINS} OR wording {CONTAINS})"
            sql = f"subject {CONTAINS} OR {among} OR {entity} OR ({in_words})"
            yield sql, [containing(name), *names, *ids, containing(name), containing(meant)]
    if text := fold(search.text):
        readings = [
            reading.split(maxsplit=_MOST_WORDS) for reading in dict.fromkeys([text, fold(config.canonical(text))])
        ]
        every_word = (" AND ".join([f"wording {CONTAINS}"] * len(words)) for words in readings)
        yield " OR ".join(every_word), [containing(word) for words in readings for word in words]


def _on_standing(search: Search) -> Iterator[Test]:
    if search.statuses:
        yield _among("status", search.statuses)
    if search.pending:
        yield "topic IN (SELECT id FROM topics WHERE state IN ('open', 'stale', 'pending'))", []
    if search.leading:
        yield "is_leading = 1", []
    if search.marker:
        yield f"lower(marker) {CONTAINS}", [containing(search.marker.lower())]


def _attributions(search: Search, config: Config) -> Iterator[list[Attribution]]:
    if agent := fold(search.agent):
        yield [Attribution("agent", agent, search.whole_names)]
    if source := fold(search.source):
        work = Attribution("work", name_key(search.source.strip()))
        if search.whole_names:
            yield [work]
        else:
            completed = [n for n, s in config.sources.items() if source in fold(f"{s.author or ''}, {s.title or ''}")]
            works = [Attribution("work", name_key(name)) for name in completed[:_MOST_NAMES]]
            yield [Attribution("source", source, whole=False), work, *works]
