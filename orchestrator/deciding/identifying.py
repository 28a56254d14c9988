"""Brings a ledger's entities up to date, and joins or parts the topics that this bears on."""

from collections.abc import Callable, Collection, Mapping

from orchestrator.deciding.dossiers import take_dossiers
from orchestrator.deciding.regrouping import regroup
from orchestrator.identify.clusters import Decision
from orchestrator.identify.identification import Identification
from orchestrator.identify.names import (
    identifier_in,
    if_unusual,
    mention_key,
    name_form,
    own_referent,
    scheme_of,
    triple_home,
)
from orchestrator.ledger import entities, log, track_records
from orchestrator.ledger.acts import NAMING, WITHDRAWALS, acts_in_force
from orchestrator.ledger.events import (
    ClaimSubmitted,
    HomesIdentified,
    LibraryChanged,
    SettingsAdopted,
    StatementsCompared,
)
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.schema.acts import Join, Part
from orchestrator.schema.claim import Claim
from orchestrator.schema.identity import NO_IDENTITY, Dossier, Filed, Identity, Mention, Referent

_BOOKMARK = "entities"


def is_due(ledger: Ledger) -> bool:
    latest = log.latest(ledger.db, ClaimSubmitted, StatementsCompared, SettingsAdopted, LibraryChanged)
    return max(latest, track_records.last_act(ledger, (*WITHDRAWALS, *NAMING))) > ledger.bookmark(_BOOKMARK)


def is_urgent(ledger: Ledger) -> bool:
    """Whether new settings have made void the entities that were found before."""
    return ledger.settings_adopted_at() > ledger.bookmark(_BOOKMARK) > 0


def identify_all(
    ledger: Ledger,
    matcher: Matcher,
    take: Callable[[list[str]], dict[str, Dossier | None]] | None = None,
    guard: Callable[[], None] = lambda: None,
) -> set[str]:
    """Returns the topics to be resolved again.

    `take` gives the dossiers of some topics, and `guard` raises if the settings are no longer those of `matcher`.
    """
    reach = ledger.watermark()
    with ledger.db.transaction():
        since = ledger.bookmark(_BOOKMARK)
        afresh, changed = ledger.settings_adopted_at() > since, track_records.topics_changed(ledger, since)
        known = {} if afresh else entities.dossiers(ledger)
        acts = [signed.act for signed in acts_in_force(ledger.db, *NAMING) if isinstance(signed.act, Join | Part)]
    taken = take(changed) if take else take_dossiers(ledger, matcher, changed, {})
    decisions = [Decision(tuple(map(matcher.canonical, act.names)), isinstance(act, Join)) for act in acts]
    dossiers = {home: dossier for home, dossier in sorted((known | taken).items()) if dossier}
    found = Identification(dossiers, decisions, matcher.style)
    with ledger.db.transaction(write=True):
        guard()
        if ledger.bookmark(_BOOKMARK) >= reach:  # another writer has taken in more meanwhile
            return set()
        entities.keep_dossiers(ledger, taken, afresh=afresh)
        entities.keep_directory(ledger, found.entities(), found.mentions())
        ledger.set_bookmark(_BOOKMARK, reach)
        before = entities.identities(ledger)
        news = {home: found.identities.get(home) for home in sorted(before.keys() | found.identities.keys())}
        return _adopt(ledger, matcher, {home: now for home, now in news.items() if now != before.get(home)}, before)


def identify_one(ledger: Ledger, matcher: Matcher, claim: Claim) -> set[str]:
    """Puts a claim with the entities that are known, by a few look-ups. Guesses and namesakes wait for a batch."""
    entry = matcher.understand(claim)
    if not (mention := entry.subject_mention):
        return set()
    subject, before = _referent(ledger, mention), entities.identities(ledger, [entry.home])
    identity = before.get(entry.home, NO_IDENTITY)
    update: dict[str, object] = {"subject": if_unusual(subject, mention_key(mention))}
    if named := entry.object_mention:
        key = mention_key(named)
        if referent := if_unusual(_referent(ledger, named), key):
            update["objects"] = identity.objects | {key: referent}
    if claim.is_triple and not identity.question:
        homes = {triple_home(member.key, entry.meaning.key) for member in entities.members(ledger, subject.entity)}
        topics = ledger.topics_at(homes - {entry.home})
        asked = ledger.revisions(topics.values())
        if sibling := min((home for home, topic in topics.items() if topic in asked), default=None):
            theirs = entities.identities(ledger, [sibling]).get(sibling, NO_IDENTITY)
            update |= {"question": theirs.question or sibling, "guess": theirs.guess}
    if (now := identity.model_copy(update=update)) == identity:
        return set()
    with ledger.db.transaction(write=True):
        return _adopt(ledger, matcher, {entry.home: now}, before)


def _referent(ledger: Ledger, mention: Mention) -> Referent:
    """A new mention is filed: with the one entity that has its name, if nothing may keep them apart, or else alone."""
    key, known = mention_key(mention), entities.known_as(ledger, mention)
    if own := next((each.referent for each in known if each.key == key), None):
        return own
    referents, referent = {each.referent for each in known}, own_referent(key)
    if len(referents) == 1:
        identifiers = filter(
            None, (identifier_in(each.key) for each in entities.members(ledger, known[0].referent.entity))
        )
        if not mention.identifier or scheme_of(mention.identifier) not in map(scheme_of, identifiers):
            referent = known[0].referent
    with ledger.db.transaction(write=True, shared=True):
        entities.file_mention(ledger, Filed(key, (name_form(mention.meant),), referent))
    return referent


def _adopt(
    ledger: Ledger, matcher: Matcher, changes: Mapping[str, Identity | None], before: Mapping[str, Identity]
) -> set[str]:
    if not changes:
        return set()
    ledger.append([HomesIdentified(identities=dict(changes))])
    questions = {
        home: (before.get(home, NO_IDENTITY).question, (now or NO_IDENTITY).question) for home, now in changes.items()
    }
    moving = {home for key, (was, now) in questions.items() if was != now for home in (key, was, now) if home}
    regroup(ledger, matcher, _topics(ledger, moving))
    return _topics(ledger, {*changes, *moving})


def _topics(ledger: Ledger, homes: Collection[str]) -> set[str]:
    return set(ledger.revisions(set(ledger.topics_at(homes).values())))
