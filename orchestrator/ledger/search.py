"""Finds positions by subject, text, source, agent, status and marker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz import fuzz, process

from orchestrator.identify.works import name_key
from orchestrator.ledger import positions, queries
from orchestrator.ledger.attributions import CONTAINS, Attribution, attributed_positions, coarser_positions, containing
from orchestrator.ledger.entities import about
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.config import Config
from orchestrator.schema.outcome import PositionRecord, Status
from orchestrator.text import fold

_MOST_NAMES = 100  # from the configuration, for one part of a name
_MOST_WORDS = 30  # the rest of a longer text is taken as a phrase
_MOST_LOOKED_UP = 2000  # past this many positions, going through the index is quicker
_MOST_CANDIDATES = 3000
_MOST_SPELLINGS = 8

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
    positions: list[PositionRecord]  # of one page
    topics: int
    indirect: set[str]  # those of the total that the source supports only through a finer value


class Clue(NamedTuple):
    """A position has it if it holds one of the texts, which are folded, or is about one of the entities."""

    texts: Sequence[str]
    entities: Sequence[str]


def positions_with_clues(ledger: Ledger, clues: Sequence[Clue]) -> tuple[list[int], list[PositionRecord]]:
    """How many positions have each clue, and those that have the most and the rarest."""
    if not clues:
        return [], []
    tests = list(map(_on_clue, clues))
    values = [value for _, own in tests for value in own]
    has = [f"CASE WHEN {sql} THEN 1 ELSE 0 END" for sql, _ in tests]
    [totals] = ledger.db.rows(f"SELECT {', '.join(f'sum({test})' for test in has)} FROM positions", *values)
    counts = [int(total or 0) for total in totals]
    merit = " + ".join(f"{test} * {1 / (1 + count):.12f}" for test, count in zip(has, counts, strict=True))
    sql = f"""SELECT id FROM (SELECT id, subject, wording, {merit} AS merit FROM positions) AS found
        WHERE merit > 0 ORDER BY merit DESC, subject, wording, id LIMIT {_MOST_CANDIDATES}"""
    ids = [key for (key,) in ledger.db.rows(sql, *values)]
    records = queries.position_records(ledger, ids)
    return counts, [records[key] for key in ids]


def find_positions(ledger: Ledger, search: Search, start: int, limit: int) -> SearchResults:
    """In the order of the export. Call it within a transaction."""
    query = _Query(ledger, search)
    if query.attributed is None:
        counting = f"SELECT count(*), count(DISTINCT topic) FROM positions WHERE {query.where}"
        [(total, topics)] = ledger.db.rows(counting, *query.values)
        shown = max(0, min(limit, total - start))  # so that the last one found ends the scan
        ids = [key for key, _ in ledger.db.rows(f"{query.ordered} LIMIT ? OFFSET ?", *query.values, shown, start)]
        indirect = set()
    else:
        found = query.matches()
        total, topics, ids = len(found), len(set(found.values())), list(found)[start : start + limit]
        indirect = query.indirect & found.keys()
    records = queries.position_records(ledger, ids)
    return SearchResults(total, [records[key] for key in ids], topics, indirect)


def all_matches(ledger: Ledger, search: Search) -> dict[str, str]:
    """Each position that it finds, with its topic, in the order of the export."""
    return _Query(ledger, search).matches()


class _Query:
    def __init__(self, ledger: Ledger, search: Search) -> None:
        self._ledger = ledger
        config = Config.model_validate((ledger.settings() or {}).get("config", {}))
        tests = [*_on_words(search, config, ledger), *_on_standing(search)]
        wanted = list(_attributions(search, config))
        claimed = attributed_positions(ledger, wanted) if wanted else set()
        # An export lists a source under the coarser values too, and the two should agree.
        self.indirect = coarser_positions(ledger, claimed) if search.source else set()
        self.attributed = claimed | self.indirect if wanted else None
        if self.attributed is not None and len(self.attributed) <= _MOST_LOOKED_UP:
            tests.append(_among("id", list(self.attributed)))
        self.where = " AND ".join(f"({sql})" for sql, _ in tests) or "1 = 1"
        self.values = [value for _, own in tests for value in own]
        self.ordered = f"SELECT id, topic FROM positions WHERE {self.where} ORDER BY {ledger.db.dialect.position_order}"

    def matches(self) -> dict[str, str]:
        rows = self._ledger.db.stream(self.ordered, *self.values)
        return {key: topic for key, topic in rows if self.attributed is None or key in self.attributed}


def similar_subject(ledger: Ledger, name: str) -> str | None:
    """What may have been meant by a subject that the ledger lacks."""
    best = process.extractOne(fold(name), queries.subjects(ledger), scorer=fuzz.ratio, score_cutoff=70)
    return None if best is None or fold(name) in best[0] else _as_spelled(ledger, best[0])


def subjects_like(ledger: Ledger, name: str) -> list[str]:
    """The other subjects, folded, of which it may be a misspelling, or the other way round."""
    close = process.extract(fold(name), queries.subjects(ledger), scorer=fuzz.ratio, score_cutoff=70, limit=6)
    return [subject for subject, *_ in close if subject != fold(name)]


def subject_with_a_part_like(ledger: Ledger, names: Sequence[str]) -> str | None:
    """Such as Julius Caesar, for "ceasar". A name that is spelled as in some subject is passed over."""
    subjects = queries.subjects(ledger) if names else []
    for name in (fold(name) for name in names if not any(fold(name) in subject for subject in subjects)):
        longer = [subject for subject in subjects if len(subject) >= len(name) - 1]
        if best := process.extractOne(name, longer, scorer=fuzz.partial_ratio, score_cutoff=80):
            return _as_spelled(ledger, best[0])
    return None


def _as_spelled(ledger: Ledger, subject: str) -> str | None:
    [position] = positions.records(ledger.db, "subject = ? ORDER BY wording, id LIMIT 1", subject)
    return position.subject


def _among(column: str, values: Sequence[object]) -> Test:
    return f"{column} IN ({', '.join('?' * len(values))})" if values else "1 = 0", values


def _on_clue(clue: Clue) -> Test:
    texts = list(dict.fromkeys(clue.texts))[:_MOST_SPELLINGS]
    entity, ids = _among("entity", clue.entities[:_MOST_SPELLINGS])
    holds = ["instr(wording, ?) > 0 OR instr(subject, ?) > 0"] * len(texts)
    return " OR ".join([entity, *holds]), [*ids, *(text for text in texts for _ in range(2))]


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
