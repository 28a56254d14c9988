"""Reduces the claims of a topic to what identifying needs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from orchestrator.deciding.working_topic import TOPICS_PER_PAGE
from orchestrator.identify.names import mention_key
from orchestrator.ledger.database import chunks
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.topics import StoredTopic
from orchestrator.match.matcher import Matcher
from orchestrator.match.understood import Understood
from orchestrator.match.withdrawals import sift
from orchestrator.schema.claim import Claim
from orchestrator.schema.identity import Dossier, Given, Mention
from orchestrator.schema.links import Bearing
from orchestrator.schema.research import is_denial
from orchestrator.schema.rubric import SPECULATION


def take_dossiers(
    ledger: Ledger, matcher: Matcher, topics: Sequence[str], at_hand: Mapping[str, Claim]
) -> dict[str, Dossier | None]:
    stored = (topic for page in chunks(topics, TOPICS_PER_PAGE) for topic in ledger.load_topics(page, at_hand))
    return {home: dossier for topic in stored for home, dossier in dossiers_of(topic, matcher).items()}


def dossiers_of(stored: StoredTopic, matcher: Matcher) -> dict[str, Dossier | None]:
    """By home. None where no claim that counts has a subject."""
    skim = not stored.editions  # a finding counts only beside a claim of the same value
    entries = [matcher.understand(claim, skim=skim) for claim in stored.claims]
    homes: dict[str, list[Understood]] = {entry.home: [] for entry in entries}
    for entry in sift(entries, stored.acts, stored.seen, stored.editions)[0]:
        if not is_denial(entry.claim):
            homes[entry.home].append(entry)
    return {home: _dossier(counted, stored.bearings) for home, counted in homes.items()}


def _dossier(entries: Sequence[Understood], bearings: Mapping[str, Mapping[str, Bearing]]) -> Dossier | None:
    if not (subjects := {entry.subject_mention for entry in entries if entry.subject_mention}):
        return None
    sources: dict[tuple[str, Mention | None], set[str]] = defaultdict(set)
    sound = set()
    for entry in entries:
        labels = sources[entry.value, entry.object_mention]
        for cited in entry.sources:
            if cited.label:
                labels.add(cited.label)
        if entry.value not in sound and _is_sound(entry, bearings):
            sound.add(entry.value)
    values = (Given(value, tuple(sorted(names)), named, value in sound) for (value, named), names in sources.items())
    predicate = entries[0].predicate
    return Dossier(
        subjects=tuple(sorted(subjects, key=lambda mention: (mention_key(mention), mention))),
        predicate=entries[0].meaning.key,
        is_one_valued=any(entry.is_exclusive for entry in entries),
        kind=predicate.kind,
        places=predicate.places,
        values=tuple(sorted(values, key=lambda given: (-len(given.sources), given.value, given.entity or ()))),
    )


def _is_sound(entry: Understood, bearings: Mapping[str, Mapping[str, Bearing]]) -> bool:
    is_misread = entry.id in bearings and all(found.gives_no_support for found in bearings[entry.id].values())
    return not (entry.period or is_misread or all(cited.source.tier == SPECULATION for cited in entry.sources))
