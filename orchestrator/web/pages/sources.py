"""Track records, and who copies whom."""

from collections.abc import Callable
from math import ceil
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from orchestrator.deciding.learning import is_due
from orchestrator.explain import agents
from orchestrator.explain import track_records as wording
from orchestrator.identify.works import name_key
from orchestrator.ledger import act_history
from orchestrator.ledger.acts import acts_in_force
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.track_records import full_report
from orchestrator.ledger.versions import version
from orchestrator.schema.acts import ActRecord, WithdrawSource
from orchestrator.schema.track import LEAST_FOR_FIGURE, TrackRecord
from orchestrator.text import fold
from orchestrator.web.access.roles import Reader
from orchestrator.web.html.addresses import url
from orchestrator.web.html.pictures.lineage import lineages
from orchestrator.web.html.pictures.scatter import scatter
from orchestrator.web.pages.rendering import PageNumber, page
from orchestrator.web.site import ThisSite

_PER_PAGE = 25
_GROUPS_SHOWN = 18
_LINES_OF_A_GROUP = 20
_LINES_OF_ITS_OWN_GROUP = 200

Order = Literal["busiest", "right", "wrong", "name"]
_ORDERS: dict[Order, tuple[str, Callable[[TrackRecord], tuple[bool, float | str]]]] = {
    "busiest": ("Most questions first", lambda source: (False, -source.questions)),
    "right": ("Most often right first", lambda source: (source.reliability is None, -(source.reliability or 0))),
    "wrong": ("Least often right first", lambda source: (source.reliability is None, source.reliability or 0)),
    "name": ("By name", lambda source: (False, fold(source.name))),
}

router = APIRouter()


@router.get("/sources")
def sources(
    request: Request,
    site: ThisSite,
    _: Reader,
    find: str = "",
    order: Order = "busiest",
    number: PageNumber = 1,
) -> HTMLResponse:
    with site.engine.reading() as ledger:
        records, is_behind = full_report(ledger), is_due(ledger)
    known = [source for source in records.sources if source.enough_data]
    figured = [source for source in known if source.reliability is not None]
    part = fold(find)
    listed = sorted((source for source in records.sources if part in fold(source.name)), key=_ORDERS[order][1])
    pages = ceil(len(listed) / _PER_PAGE)
    number = max(1, min(number, pages))
    groups = lineages(known, _LINES_OF_A_GROUP)
    is_browsing = bool(request.query_params)  # then the table is all that is wanted
    return page(
        request,
        "sources.html",
        records=records,
        known=figured,
        is_behind=is_behind,
        is_browsing=is_browsing,
        plot=scatter(figured) if figured and not is_browsing else None,
        groups=groups[:_GROUPS_SHOWN],
        more_groups=len(groups[_GROUPS_SHOWN:]),
        listed=listed[(number - 1) * _PER_PAGE : number * _PER_PAGE],
        matches=len(listed),
        orders=[(key, words) for key, (words, _) in _ORDERS.items()],
        query={"find": find, "order": order},
        number=number,
        pages=pages,
        agents=agents,
        least_questions=LEAST_FOR_FIGURE,
        wording=wording,
    )


@router.get("/sources/one")
def source(request: Request, site: ThisSite, name: str, _: Reader) -> Response:
    """Also for a source that has no record, since its claims can still be found or withdrawn."""
    with site.engine.reading() as ledger:
        records, withdrawals, seen = full_report(ledger), _withdrawals(ledger, name), version(ledger)
    record = wording.find_source(records, name) or TrackRecord(name=name, questions=0)
    known = [other for other in records.sources if other.enough_data]
    groups = lineages(known, _LINES_OF_ITS_OWN_GROUP)
    agent = record.name.removeprefix("agent ")  # which stands in for the source of a claim that names none
    return page(
        request,
        "source.html",
        attribution={"source": record.name} if agent == record.name else {"agent": agent},
        record=record,
        agents=agents,
        reader=agents.find_agent(records.agents, name),
        way_back=url("/sources/one", name=name),
        withdrawals=withdrawals,
        seen=seen,
        records=records,
        plot=None if record.reliability is None else scatter([s for s in known if s.interval], record.name),
        group=next((group for group in groups if record.name in group.members), None),
        copiers=[other for other in known if wording.original_of(other) == record.name],
        wording=wording,
    )


def _withdrawals(ledger: Ledger, name: str) -> list[ActRecord]:
    numbers = [
        signed.number
        for signed in acts_in_force(ledger.db, "withdraw_source")
        if isinstance(signed.act, WithdrawSource) and name_key(signed.act.source) == name_key(name)
    ]
    return act_history.read(ledger, numbers)
