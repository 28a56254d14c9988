"""What was sought in the library, and where a quotation comes from."""

from collections.abc import Iterator, Mapping, Sequence

from orchestrator.match.passages.quotations import is_quoted
from orchestrator.schema.case import CaseFile
from orchestrator.schema.research import Search, cite
from orchestrator.text import count

_CITED = 2  # of the passages that one search read
_DOES = {"states": "states it", "reports": "gives it as hearsay, or with doubt", "denies": "goes against it"}


def search_lines(searches: Sequence[Search], labels: Mapping[str, str]) -> Iterator[str]:
    """`labels` has that of each position."""
    for search in (search for search in searches if search.position in labels):
        label = f'"{labels[search.position]}"'
        whose = f"For {label}, at the {search.asked_by.lower()}'s request" if search.asked_by else None
        found = "; ".join(f"{finding.citation} {_DOES[finding.extent]}" for finding in search.found)
        entered = {each.citation for other in searches if other.position == search.position for each in other.found}
        outcome = f"Found that {found}." if found else "Found nothing more." if entered else "Found nothing."
        sought = f"{whose or f'{search.aim.title()} {label}'}: sought {search.words}."
        in_vain = [citation for citation in search.read if citation not in entered]
        read = f" Read {_places(in_vain)}." if in_vain else ""
        yield f"{sought}{read} {outcome if search.read else 'No passage has that.'}"


def _places(citations: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(citations))
    rest = len(distinct) - _CITED
    return "; ".join(distinct[:_CITED]) + f"; and {count(rest, 'other passage')}" * (rest > 0)


def origin_of(quote: str, work: str, case: CaseFile) -> str:
    """The full citation of the passage that holds it, or else just the name of the work."""
    start = quote.removesuffix("…").rpartition(" ")[0] if quote.endswith("…") else quote
    holding = [c for c in case.citations.get(work, ()) if c.named and is_quoted(start, c.source.passage or "")]
    if not holding:
        return case.name(work)
    source = max((citation.source for citation in holding), key=lambda cited: (cited.fully_cited, bool(cited.locator)))
    return cite(source) + ", in paraphrase" * (source.paraphrase is True)
