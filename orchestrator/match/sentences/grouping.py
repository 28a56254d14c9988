"""Makes positions of the statements that links call the same, and carries the other links over to them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from orchestrator.match.intervals import places_in
from orchestrator.match.sentences.comparison import compare_by_words
from orchestrator.match.sentences.statements import Statement
from orchestrator.match.statement_index import StatementIndex
from orchestrator.schema.links import Comparison, Link, Relation
from orchestrator.values.periods import period_key

# A statement's or position's id, then the other's. Each comparison has the first as `a`.
Web = dict[str, dict[str, Comparison]]

# Where spellings of one statement were linked in different ways, the first of these holds.
_PRECEDENCE = (Relation.CONFLICT, Relation.DUPLICATE, Relation.REFINES, Relation.PERSPECTIVE)


def group(statements: Sequence[Statement], links: Iterable[Link]) -> tuple[dict[str, str], Web]:
    """For each statement the one that stands for it, and the links among those.

    Sameness is not transitive, so a statement joins only a group whose first member it matches. They take their
    turns by content, triples first.
    """
    by_id = {statement.id: statement for statement in statements}
    web = _web(link for link in links if link.a in by_id and link.b in by_id)
    turns = sorted(statements, key=lambda statement: (not statement.is_triple, statement.reading.key, statement.id))
    turn = {statement.id: number for number, statement in enumerate(turns)}
    first_of: dict[str, str] = {}
    for statement in turns:
        linked = web[statement.id]
        opposed = {first_of.get(other) for other, found in linked.items() if found.relation is Relation.CONFLICT}
        same = (other for other, found in linked.items() if found.relation is Relation.DUPLICATE)
        firsts = [other for other in same if first_of.get(other) == other and other not in opposed]
        first_of[statement.id] = min(firsts, key=turn.__getitem__, default=statement.id)
    return first_of, _between_groups(by_id, first_of, web)


def _web(links: Iterable[Link]) -> Web:
    web: Web = defaultdict(dict)
    for link in sorted(links, key=lambda link: (_PRECEDENCE.index(link.comparison.relation), link.model_dump_json())):
        _join(web, link.a, link.b, link.comparison)
    return web


def _join(web: Web, a: str, b: str, comparison: Comparison) -> None:
    web[a].setdefault(b, comparison)
    web[b].setdefault(a, comparison.reversed())


def _between_groups(by_id: Mapping[str, Statement], first_of: Mapping[str, str], web: Web) -> Web:
    """Links between first members go before the others'."""
    found = [(a, b, comparison) for a in web for b, comparison in web[a].items() if a < b]
    found += _by_words(by_id, first_of)
    found.sort(key=lambda entry: (sum(first_of[side] != side for side in entry[:2]), *entry[:2]))
    lifted: Web = defaultdict(dict)
    refined: dict[str, set[str]] = defaultdict(set)  # by each position
    for a, b, comparison in found:
        one, other = by_id[first_of[a]], by_id[first_of[b]]
        if one is other or ((a, b) != (one.id, other.id) and _need_no_link(one, other)):
            continue
        finer, coarser = (one.id, other.id) if comparison.finer == "a" else (other.id, one.id)
        if comparison.relation is Relation.DUPLICATE or (comparison.finer and _refines(refined, coarser, finer)):
            doubt = {
                "relation": Relation.PERSPECTIVE,
                "finer": None,
                "reason": "they are close, but may not be the same",
            }
            comparison = comparison.model_copy(update=doubt)
        if comparison.finer and other.id not in lifted[one.id]:
            refined[finer].add(coarser)
        _join(lifted, one.id, other.id, comparison)
    return {position: dict(sorted(others.items())) for position, others in lifted.items()}


def _need_no_link(one: Statement, other: Statement) -> bool:
    if one.is_triple and one.home == other.home:
        return True
    return compare_by_words(one, other).relation in (Relation.CONFLICT, Relation.REFINES)


def _by_words(by_id: Mapping[str, Statement], first_of: Mapping[str, str]) -> Iterator[tuple[str, str, Comparison]]:
    """A position keeps the words of its first member only, so what the others' words show has to become a link."""
    sentences = [statement for statement in by_id.values() if statement.reading.wording]
    by_period: dict[object, StatementIndex] = defaultdict(StatementIndex)
    for place, statement in enumerate(sentences):
        by_period[period_key(statement.period)].add(statement, place)
    for member in (statement for statement in sentences if first_of[statement.id] != statement.id):
        for place in places_in(by_period[period_key(member.period)].near(member)):
            other = sentences[place]
            if (comparison := compare_by_words(member, other)).relation is not Relation.UNRELATED:
                yield member.id, other.id, comparison


def _refines(refined: Mapping[str, set[str]], finer: str, coarser: str) -> bool:
    """Directly or through others. A model's slips must not make a circle of refinements."""
    reached, waiting = {finer}, [finer]
    while waiting:
        above = refined[waiting.pop()] - reached
        reached |= above
        waiting += above
    return coarser in reached
