"""Guesses which field a column holds, from its name and its cells."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from orchestrator.read.columns import OF_PREDICATE, Columns, states_a_claim
from orchestrator.read.familiar import FAMILIAR, TRIPLE, column_key
from orchestrator.text import fold, slug, words

_SAMPLE = 500

# Beyond the familiar names: those that only suggest a field, the likeliest first. Earlier fields choose first.
_LIKELY = {
    "subject": "thing topic about nom nombre title isbn",
    "predicate": "fact aspect what question measure metric variable event type key",
    "object": "answer target result date year",
    "text": "proposition fact finding",
    "source": "references refs publication provider authority witness seller website site origin",
    "tier": "sourcetype sourcekind sourcequality sourceclass evidencetype typeofsource kindofsource",
    "confidence": "conf certainty probability prob likelihood konfidenz confiance confianza",
    "valid_from": "from start since begin startdate startyear fromdate fromyear datefrom von",
    "valid_to": "to end until till enddate endyear todate toyear dateto bis",
    "agent": "contributor submitter submittedby addedby enteredby claimedby recordedby researcher reporter",
    "id": "claimid statementid uuid",
    "reasoning": "rationale justification reason why",
    "source.passage": "extract evidence",
    "source.title": "work book",
    "source.year": "published",
    "source.locator": "section chapter",
    "source.url": "uri",
    "source.derived_from": "basedon",
}
_NAMES = {
    field: f"{FAMILIAR.get(field, '')} {_LIKELY.get(field, '')}" for field in _LIKELY | FAMILIAR if field != "sources"
}
_KEYS = {
    field: [
        *([column_key(field)] if "." in field else []),
        *(column_key(field.split(".")[0] + name) for name in names.split() if "." in field),
        *map(column_key, names.split()),
    ]
    for field, names in _NAMES.items()
}
_KNOWN = {key for keys in _KEYS.values() for key in keys}
_FILLERS = frozenset({"name", "label", "text", "in", "by", "score", "level"})
# Words that still say what a column holds when others stand before them.
_HEADS = words(
    "subject entity person predicate property attribute relation object value claim statement sentence "
    "source reference citation cited confidence quote passage"
)
_REMARKS = frozenset({"note", "notes", "comment", "comments", "remark", "remarks", "checked", "no", "nr", "row"})
# Under these names, dates are one-valued with no setting.
_LIFE_DATES = {"born": "date of birth", "died": "date of death"}


class Guess(NamedTuple):
    column: str
    field: str
    why: str


def header_rank(columns: Columns, cells: list[str], following: list[str]) -> int:
    """The fields' own names count for most, then familiar ones. Failing both, a header is a row of labels."""
    names = list(filter(None, cells))
    if (exact := columns.header_rank(cells)) > 1:
        return 100 * exact
    if len(names) == 1:
        is_text = exact or (_key(names[0]) in _KEYS["text"] and not re.search("[,;\t|]", names[0]))
        return 10 if is_text else 0
    if len(set(names)) < len(names) - 2 or not all(len(name) < 80 and re.search(r"[^\W\d]", name) for name in names):
        return 0
    if any(len(re.findall("[;\t|]", name)) > 1 for name in names):  # a row, split by the wrong separator
        return 0
    if sum(bool(columns.field(name)) or _key(name) in _KNOWN for name in names) > max(1, len(names) / 3):
        return 20 + min(len(names), 3)
    return min(len(names), 3) if len(following) <= len(cells) else 0


def guess_columns(records: Sequence[Mapping[str, Any]], columns: Columns, tiers: Collection[str]) -> list[Guess]:
    """For the columns that hold no field yet."""
    names = list(dict.fromkeys(name for record in records for name in record))
    sample = records[:: len(records) // _SAMPLE + 1]
    cells = {name: [str(row[name]) for row in sample if row.get(name) not in (None, "")] for name in names}
    held = {field for name in names if (field := columns.field(name))}
    held |= {"source"} if "sources" in held else set()
    free = {name: values for name, values in cells.items() if not columns.is_settled(name)}
    guesses = list(_by_cells(free, tiers)) if "tier" not in held else []
    guesses += [] if states_a_claim(held) else _statement(_without(free, guesses), held)
    held |= {guess.field for guess in guesses}
    wanted = [field for field in _NAMES if field not in {*held, *TRIPLE, "text"}]
    guesses += [guess for guess in _by_name(_without(free, guesses), wanted) if _fits(guess, free[guess.column])]
    fields = held | {guess.field for guess in guesses}
    # With no author or title beside it, a year is more often the event's than the source's.
    if fields.isdisjoint({"source.author", "source.title"}):
        guesses = [guess for guess in guesses if _key(guess.column) not in ("year", "jahr") or guess.field == "object"]
    return sorted(guesses, key=lambda guess: names.index(guess.column))


def _key(name: str) -> str:
    """The familiar name in a column's name, if there is one: `Cited in` and `Stated value (cm)` each have one."""
    bare = re.sub(r"\([^()]*\)", "", name)
    head = [word for word in words(bare) if word not in _FILLERS][-1:]
    return head[0] if head and head[0] in _HEADS and column_key(bare) not in _KNOWN else column_key(bare)


def _without(free: Mapping[str, list[str]], guesses: Sequence[Guess]) -> dict[str, list[str]]:
    taken = {guess.column for guess in guesses}
    return {name: values for name, values in free.items() if name not in taken}


def _by_name(free: Collection[str], fields: Sequence[str]) -> list[Guess]:
    left = {_key(name): name for name in reversed(list(free))}
    guesses = []
    for field in fields:
        if key := next((key for key in (column_key(field), *_KEYS[field]) if key in left), None):
            guesses.append(Guess(left.pop(key), field, "by its name"))
    return guesses


def _by_cells(free: Mapping[str, list[str]], tiers: Collection[str]) -> Iterator[Guess]:
    for name, values in free.items():
        if 2 * sum(slug(value) in tiers for value in values) > len(values):
            yield Guess(name, "tier", "its cells name tiers")
            return


def _statement(free: Mapping[str, list[str]], held: set[str]) -> list[Guess]:
    """The columns of a triple or, failing that, of a sentence."""
    missing = [field for field in TRIPLE if field not in held]
    triple = _by_name(free, missing)
    if len(triple) == len(missing):
        return triple
    named_subject = [guess for guess in triple if guess.field == "subject" and _key(guess.column) != "title"]
    if sentence := _by_name(free, ["text"]):
        return sentence + named_subject
    has_pairs = any(guess.field != "subject" and _key(guess.column) not in ("date", "year") for guess in triple)
    if {"predicate", "object"} <= set(missing) and not has_pairs:
        has_subject = bool(named_subject) or "subject" in held
        if by_column := _predicate_columns(_without(free, named_subject), has_subject=has_subject):
            return named_subject + by_column
    unknown = {name: values for name, values in _without(free, triple).items() if _key(name) not in _KNOWN and values}
    missing = [field for field in missing if field not in {guess.field for guess in triple}]
    ordered = [Guess(name, field, "only by its place: check it") for name, field in zip(unknown, missing, strict=False)]
    if len(ordered) == len(missing) and all(_fits(guess, free[guess.column]) for guess in ordered):
        return triple + ordered
    for name, values in unknown.items():
        if _mean_words(values) >= 4:
            return [Guess(name, "text", "its cells read like sentences: check it"), *named_subject]
    return []


def _predicate_columns(free: Mapping[str, list[str]], *, has_subject: bool) -> list[Guess]:
    """A table with a column for each predicate. Two columns of dates or numbers tell it from a table of triples."""
    unknown = [name for name, values in free.items() if values and _key(name) not in _KNOWN | _REMARKS]
    unknown = [name for name in unknown if not re.fullmatch(r"column \d+|\W*", name)]
    figures = [name for name in unknown if _have_digits(free[name])]
    if len(figures) < 2:
        return []
    if not has_subject and (unknown[0] in figures or _mean_words(free[unknown[0]]) >= 6):
        return []
    guesses = [] if has_subject else [Guess(unknown.pop(0), "subject", "only by its place: check it")]
    for name in unknown:
        predicate = _LIFE_DATES.get(fold(name), fold(name)) if name in figures else fold(name)
        guesses.append(Guess(name, OF_PREDICATE + predicate, 'each cell is a claim; if not, put "meta"'))
    return guesses


def _mean_words(values: Sequence[str]) -> float:
    return sum(len(words(value)) for value in values) / len(values)


def _have_digits(values: Sequence[str]) -> bool:
    return 2 * sum(bool(re.search(r"\d", value)) for value in values) >= len(values)


def _fits(guess: Guess, values: Sequence[str]) -> bool:
    """Whether the cells bear the guess out, for the fields that can be told by them."""
    if guess.field == "predicate":
        are_labels = not any(re.match(r"\W*\d", value) or value == guess.column for value in values)
        return are_labels and len(set(values)) < len(values)
    if guess.field == "confidence":
        return 2 * sum(bool(re.fullmatch(r"0?[.,]\d+|[01](?:[.,]0+)?|[\d.,]+\s?%", v)) for v in values) > len(values)
    if guess.field in ("valid_from", "valid_to", "source.year"):
        return _have_digits(values)
    return True
