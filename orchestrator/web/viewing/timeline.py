"""A topic's history, in order of time."""

from collections.abc import Iterator
from itertools import groupby

from orchestrator.ledger import timeline
from orchestrator.ledger.act_history import debates_undone
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.topics import StoredTopic
from orchestrator.review.acts import history
from orchestrator.web.html.views import Arrival, Moment, StatusChange, Timeline

_MOMENTS = 60  # the latest; what people did is always listed, since it can be undone


def topic_timeline(ledger: Ledger, stored: StoredTopic) -> Timeline:
    arrivals = list(_arrivals(ledger, stored))
    held, undone = timeline.debates(ledger, stored.id), debates_undone(ledger, stored.id)
    moments = [
        *arrivals,
        *(Moment(*stamp, "debate", debate=debate, undone_with=undone.get(debate)) for debate, stamp in held.items()),
        *_changes(ledger, stored),
        *_acts(ledger, stored),
    ]
    moments = list(_gathered(sorted(moments, key=lambda moment: moment.seq)))
    kept = [moment for moment in moments[:-_MOMENTS] if moment.act_record] + moments[-_MOMENTS:]
    return Timeline(kept, is_whole=len(kept) == len(moments))


def _arrivals(ledger: Ledger, stored: StoredTopic) -> Iterator[Moment]:
    stamps = timeline.claims(ledger, stored.id)
    for claim in stored.claims:
        assert claim.id
        placed = stored.placements.get(claim.id)
        decision = "pending" if placed is None else "withdrawn" if placed.withdrawn else placed.decision
        yield Moment(*stamps[claim.id], "claims", arrivals=[Arrival(claim, decision)])


def _changes(ledger: Ledger, stored: StoredTopic) -> Iterator[Moment]:
    known: dict[str, StatusChange] = {}
    for stamp, event in timeline.resolutions(ledger, stored.id):
        for position in event.get("dropped", ()):
            known.pop(position, None)
        now = {
            p["id"]: StatusChange(p["label"], p["status"], p["score"], p["leading"]) for p in event.get("positions", ())
        }
        if changes := [change for position, change in now.items() if known.get(position) != change]:
            yield Moment(*stamp, "changes", changes=sorted(changes, key=lambda c: (not c.leading, -c.score, c.label)))
        known |= now


def _acts(ledger: Ledger, stored: StoredTopic) -> Iterator[Moment]:
    done = history(ledger, topic=stored.id).interventions
    made = timeline.act_events(ledger, [entry.number for entry in done])
    undone = timeline.undoings(ledger) if any(entry.undone for entry in done) else {}
    for entry in done:
        yield Moment(made[entry.number], entry.when, "act", act_record=entry)
        if entry.undone and entry.number in undone:
            yield Moment(undone[entry.number], entry.undone.when, "undo", act_record=entry)


def _gathered(moments: list[Moment]) -> Iterator[Moment]:
    """Claims that came with nothing else between them are one entry."""
    for kind, run in groupby(moments, key=lambda moment: moment.kind):
        alike = list(run)
        if kind == "claims":
            yield alike[0]._replace(arrivals=[arrival for moment in alike for arrival in moment.arrivals])
        else:
            yield from alike
