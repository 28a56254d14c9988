"""What was sought in the library, and where a quotation comes from."""

from collections.abc import Iterator, Mapping, Sequence

from orchestrator.match.passages.quotations import is_quoted
from orchestrator.schema.case import CaseFile
from orchestrator.schema.research import Search, cite, cite_together

_DOES = {"states": "Stated in", "reports": "Given as hearsay, or with doubt, in", "denies": "Contradicted in"}


def search_lines(searches: Sequence[Search], labels: Mapping[str, str]) -> Iterator[str]:
    """`labels` has that of each position."""
    for search in (search for search in searches if search.position in labels):
        label = f'"{labels[search.position]}"'
        whose = f"For {label}, at the {search.asked_by.lower()}'s request" if search.asked_by else None
        yield f"{whose or f'{search.aim.title()} {label}'}: sought {search.words}. {_outcome(search, searches)}"


def _outcome(search: Search, searches: Sequence[Search]) -> str:
    if not search.read:
        return "No passage has that."
    entered = {each.passage for other in searches if other.position == search.position for each in other.found}
    said = [
        f"{does} {cite_together(passages)}."
        for extent, does in _DOES.items()
        if (passages := [finding.passage for finding in search.found if finding.extent == extent])
    ]
    if in_vain := [passage for passage in search.read if passage not in entered]:
        said.append(f"Read, with nothing found: {cite_together(in_vain)}.")
    return " ".join(said) or "It gave no other passage."


def origin_of(quote: str, work: str, case: CaseFile) -> str:
    """The full citation of the passage that holds it, or else just the name of the work."""
    start = quote.removesuffix("…").rpartition(" ")[0] if quote.endswith("…") else quote
    holding = [c for c in case.citations.get(work, ()) if c.named and is_quoted(start, c.source.passage or "")]
    if not holding:
        return case.name(work)
    source = max((citation.source for citation in holding), key=lambda cited: (cited.fully_cited, bool(cited.locator)))
    return cite(source) + ", in paraphrase" * (source.paraphrase is True)
