"""What each column of an uploaded table holds: our proposal, and the sender's choice."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from orchestrator.errors import InputError
from orchestrator.read.columns import OF_PREDICATE, Columns, states_a_claim
from orchestrator.read.familiar import column_key
from orchestrator.read.places import Row
from orchestrator.services.drafting.evidence import Records, column_guesses, tables_in
from orchestrator.settings.load import Settings
from orchestrator.text import clip, mend, tidy
from orchestrator.web.uploads.bad_rows import ADDED_COLUMNS

UNUSED = "meta"
FIELDS = {
    "The claim": {
        "subject": "Subject: who or what the row is about",
        OF_PREDICATE: "The values of one property",
        "predicate": "The name of a property",
        "object": "The value of the property that the row names",
        "text": "A claim as a whole sentence",
        "valid_from": "From when it holds",
        "valid_to": "Until when it holds",
    },
    "The source": {
        "source": "Source: who says so",
        "sources": "Several sources, parted by semicolons",
        "tier": "The source’s tier",
        "source.author": "The source’s author",
        "source.title": "The source’s title",
        "source.year": "When the source was written",
        "source.locator": "Page or chapter",
        "source.passage": "Quotation",
        "source.url": "Web address",
        "source.derived_from": "What the source copies",
    },
    "Other": {
        UNUSED: "A note: kept, but not weighed",
        "agent": "Who entered the claim",
        "confidence": "Confidence, from 0 to 1",
        "exclusive": "Whether only one value can be true",
        "modifiers": "Modifiers of the score",
        "reasoning": "Reasoning",
        "id": "The row’s id",
    },
}
_LABELS = {field: label for group in FIELDS.values() for field, label in group.items()}
_ROWS_SHOWN = 4


class Column(NamedTuple):
    name: str
    sheet: str | None  # the first that has it
    cells: list[str]
    field: str
    is_doubtful: bool = False

    @property
    def choice(self) -> str:
        return OF_PREDICATE if self.field.startswith(OF_PREDICATE) else self.field

    @property
    def predicate(self) -> str:
        """What to call the property, if it holds one."""
        return self.field.removeprefix(OF_PREDICATE) if self.choice == OF_PREDICATE else tidy(self.name).lower()


@dataclass(frozen=True)
class Layout:
    columns: list[Column]  # each name once, whatever sheets have it
    headers: list[list[str]]  # of each sheet
    is_remembered: bool = False

    def chosen(self, fields: Sequence[str], predicates: Sequence[str]) -> "Layout":
        """As a form has it, with one of each for every column."""
        if not len(fields) == len(predicates) == len(self.columns):
            raise InputError("That form was for other columns. Reload the page.")
        columns = []
        for column, field, name in zip(self.columns, fields, predicates, strict=True):
            named = OF_PREDICATE + (tidy(name) or column.predicate)
            columns.append(column._replace(field=named if field == OF_PREDICATE else field, is_doubtful=False))
        return Layout(columns, self.headers)

    def fields(self) -> dict[str, str]:
        return {column.name: column.field for column in self.columns}

    def problem(self) -> str | None:
        """Why no claim could be read so."""
        by_key = {column_key(name): field for name, field in self.fields().items()}
        sheets = [{name: by_key.get(column_key(name), UNUSED) for name in header} for header in self.headers]
        for fields in sheets:
            holders: dict[str, str] = {}
            for name, field in fields.items():
                is_single = field not in (UNUSED, "source") and not field.startswith(OF_PREDICATE)
                if is_single and (first := holders.setdefault(field, name)) != name:
                    return f"“{first}” and “{name}” are both marked “{_LABELS.get(field, field)}”. Only one can be."
        if not sheets or any(states_a_claim(fields.values()) for fields in sheets):
            return None
        if "subject" not in by_key.values():
            return "Mark the column that says who or what each row is about, or one that holds whole sentences."
        return (
            "Nothing is said of the subject yet. Mark a column as the values of one property, "
            "or mark one as the name of a property and another as its value."
        )

    def mapping(self, configured: Mapping[str, str]) -> dict[str, str]:
        """As `[columns]`, with no line that goes without saying, so that the claims are those of `debate run`."""
        wanted = {column_key(name): field for name, field in self.fields().items()}
        mapped = {name: field for name, field in configured.items() if wanted.get(column_key(name), field) == field}
        while wrong := {
            name: field
            for header in self.headers
            for name, read_as in _fields(header, mapped).items()
            if (field := wanted.get(column_key(name), read_as)) != read_as and mapped.get(name) != field
        }:
            mapped |= wrong
        return mapped


def propose(rows: Iterable[Row], settings: Settings, remembered: Sequence[Mapping[str, str]]) -> Layout:
    """What was chosen for the likest earlier file comes first, then the configuration, and then a guess."""
    tables = {sheet: records for (_, sheet), records in tables_in(rows).items()}
    headers = {sheet: _header(records) for sheet, records in tables.items()}
    earlier = _likest({column_key(name) for header in headers.values() for name in header}, remembered)
    keys = set(map(column_key, earlier))
    known = {name: field for name, field in settings.config.columns.items() if column_key(name) not in keys} | earlier
    known |= dict.fromkeys(ADDED_COLUMNS, UNUSED)
    guesses = list(column_guesses(tables.values(), known, settings.rubric.tiers))
    known |= {guess.column: guess.field for guess in guesses}
    doubtful = {guess.column for guess in guesses if guess.why.endswith("check it")}
    columns: dict[str, Column] = {}
    for sheet, header in headers.items():
        for name, field in _fields(header, known).items():
            cells = _first_cells(tables[sheet], name)
            columns.setdefault(column_key(name), Column(name, sheet, cells, field, name in doubtful))
    layout = Layout(list(columns.values()), list(headers.values()), bool(earlier))
    return _as_wide(layout) if layout.problem() and not earlier else layout


def _header(records: Records) -> list[str]:
    """Without the columns that have neither a name nor a cell."""
    names = dict.fromkeys(name for record in records for name in record if name not in ADDED_COLUMNS)
    return [name for name in names if not name.startswith("column ") or any(record.get(name) for record in records)]


def _first_cells(records: Records, name: str) -> list[str]:
    """Those of the first rows or, if these are all empty, the first that are not."""
    cells = ["" if (cell := record.get(name)) is None else str(cell) for record in records]
    shown = cells if any(cells[:_ROWS_SHOWN]) else list(filter(None, cells))
    return [clip(mend(cell), 100) for cell in shown[:_ROWS_SHOWN]]


def _fields(header: Sequence[str], mapped: Mapping[str, str]) -> dict[str, str]:
    columns = Columns(mapped).among(header)
    return {name: columns.field(name) or UNUSED for name in header}


def _likest(keys: set[str], remembered: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """Files are alike if they share most of their columns. One name in common, such as Date, says little."""

    def likeness(layout: Mapping[str, str]) -> float:
        others = set(map(column_key, layout))
        return len(keys & others) / len(keys | others)

    best = max(remembered, key=likeness, default=None)
    return dict(best) if best and likeness(best) > 0.5 else {}


def _as_wide(layout: Layout) -> Layout:
    """For want of a better guess: the first free column is the subject, and each of the others is a property."""
    has_subject = "subject" in layout.fields().values()
    columns = list(layout.columns)
    for place, column in enumerate(columns):
        if column.field == UNUSED and any(column.cells):
            field = OF_PREDICATE + column.predicate if has_subject else "subject"
            columns[place], has_subject = column._replace(field=field, is_doubtful=True), True
    return Layout(columns, layout.headers)
