"""What there is to tell a user after a batch, whether it came from the command or from an upload."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from orchestrator.deciding.tally import RunTally
from orchestrator.identify.lookalikes import lookalikes
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import subjects
from orchestrator.ledger.subjects import statements_on, subjects_of
from orchestrator.match.alias_suggestions import AliasSuggestion, suggest_aliases
from orchestrator.match.matcher import Matcher
from orchestrator.read.rows import Place
from orchestrator.schema.outcome import TopicRecord
from orchestrator.settings.load import Settings


def alias_suggestions(ledger: Ledger, topics: Iterable[str], settings: Settings) -> list[AliasSuggestion]:
    """For the subjects of these topics, among all those of the ledger."""
    touched = subjects_of(ledger, topics)
    pairs = {pair: likeness for pair, likeness in lookalikes(subjects(ledger)).items() if touched.intersection(pair)}
    statements = statements_on(ledger, {name for pair in pairs for name in pair})
    return suggest_aliases(pairs, statements, settings.config, Matcher(settings.config, settings.rubric))


def undeclared_predicates(topics: Iterable[TopicRecord]) -> list[tuple[str, int]]:
    """Those on which sources differ, each with on how many subjects; the commonest first."""
    return Counter(topic.undeclared for topic in topics if topic.undeclared).most_common()


def distinct_warnings(tally: RunTally, places: Sequence[Place]) -> Iterator[tuple[str, Place, int]]:
    """Each with its first place, and at how many more it was given."""
    return ((warning, places[row], tally.warnings[warning] - 1) for warning, row in tally.first_warned.items())
