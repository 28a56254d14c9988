"""Checks that names can be joined or parted, and finds the claims that this bears on."""

from orchestrator.deciding import identifying
from orchestrator.errors import CannotBeDone, UnknownId
from orchestrator.identify.names import identifier_form, identifier_in, identifiers_clash
from orchestrator.ledger import entities, queries
from orchestrator.ledger.kept_settings import is_matched_as_today, ledger_matcher
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.acts import Join, Part
from orchestrator.text import clip, fold, listing


def plan_naming(ledger: Ledger, act: Join | Part) -> tuple[str, list[str]]:
    """What it does, in words, and a claim of each topic about these names."""
    if not is_matched_as_today(ledger):
        raise CannotBeDone("this ledger is from an earlier release: `debate run` identifies its entities")
    matcher = ledger_matcher(ledger)
    if identifying.is_due(ledger):
        identifying.identify_all(ledger, matcher)
    meant = [_mention_named(ledger, matcher.canonical(name)) for name in act.names]
    quoted = listing(f'"{clip(name, 80)}"' for name in act.names)
    if len({each.key for each in meant}) < len(meant):
        cause = "they differ only in case, or [aliases] joins them; give their claims a subject_id to tell them apart"
        raise CannotBeDone(f"{quoted} are one name: {cause}")
    ids = {each.referent.entity for each in meant}
    if isinstance(act, Join):
        certain = {each.referent.certain for each in meant}
        if len(certain) == 1:
            raise CannotBeDone(f"{quoted} are one entity already")
        keys = (
            each.key for entity in ids for each in entities.members(ledger, entity) if each.referent.certain in certain
        )
        if identifiers_clash(keys):
            raise CannotBeDone(f"{quoted} have different identifiers of one scheme, so they are different entities")
    claims = queries.counted_claims(ledger, entities.topics_about(ledger, ids))
    anchors = {topic: claim for claim, topic in sorted(ledger.topics_of(claims).items())}
    return f"Ruled that {quoted} are {'one entity' if isinstance(act, Join) else 'different entities'}.", [
        *anchors.values()
    ]


def _mention_named(ledger: Ledger, name: str) -> entities.Known:
    known = entities.known_by_name(ledger, name)
    exact = [each for each in known if each.key == fold(name) or identifier_in(each.key) == identifier_form(name)]
    if not known:
        raise UnknownId(f'no claim names "{clip(name, 80)}"; `debate entities` lists the names')
    if not exact and len({each.referent.entity for each in known}) > 1:
        identifiers = listing(filter(None, (identifier_in(each.key) for each in known)))
        raise CannotBeDone(f'several entities are called "{clip(name, 80)}": name one exactly. {identifiers}'.strip())
    return (exact or known)[0]
