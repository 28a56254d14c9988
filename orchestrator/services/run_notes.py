"""What there is to tell a user after a batch, whether it came from the command or from an upload."""

from collections import Counter
from collections.abc import Iterable, Iterator

from orchestrator.deciding.tally import RunTally
from orchestrator.explain.entities import alias_offers, suggestions_among
from orchestrator.ledger import entities
from orchestrator.ledger.ledger import Ledger
from orchestrator.read.places import Place, Places
from orchestrator.schema.identity import AliasSuggestion
from orchestrator.schema.outcome import TopicRecord
from orchestrator.settings.load import Settings


def names_in_doubt(ledger: Ledger, topics: Iterable[str], settings: Settings) -> tuple[int, list[AliasSuggestion]]:
    """Of the subjects of these topics: how many pairs of names a guess has joined, and which may be one."""
    touched = entities.entities(ledger, entities.subjects_of(ledger, topics))
    offers = alias_offers(suggestions_among(touched), settings.config.aliases)
    return sum(len(entity.guesses) for entity in touched), offers


def undeclared_predicates(topics: Iterable[TopicRecord]) -> list[tuple[str, int]]:
    """Those on which sources differ, each with on how many subjects; the commonest first."""
    return Counter(topic.undeclared for topic in topics if topic.undeclared).most_common()


def distinct_warnings(tally: RunTally, places: Places) -> Iterator[tuple[str, Place, int]]:
    """Each with its first place, and at how many more it was given."""
    return ((warning, places[row], tally.warnings[warning] - 1) for warning, row in tally.first_warned.items())
