"""The topics that need a person."""

from collections.abc import Iterable, Iterator

from orchestrator.schema.outcome import TopicRecord
from orchestrator.text import short

# From most pressing to least.
HEADINGS = {
    "ruling": "New evidence against a person's choice",
    "doubt": "Conflicts that a doubt keeps open, or that a debate settled",
    "namesakes": "Names that may be of two entities",
    "guess": "Conflicts that rest on a guess",
    "check": "Answers that cannot be squared with what is undisputed",
    "passage": "Passages that contradict their claim",
    "slip": "Likely copying mistakes",
    "unreadable": "Answers that could not be read",
    "premise": "Premises that are unknown or circular",
    "unsure": "Leaders that may be wrong",
    "tie": "Leaders chosen only by tie-break",
    "budget": "Debates that ran out of rounds",
    "lookalike": "Names that may be of one entity",
    "grade": "Evidence that the judge could not grade",
    "misread": "Held as misread",
    "held": "Held out of the graph",
}


def concern_lines(topics: Iterable[TopicRecord], limit: int | None = None) -> Iterator[str]:
    """Grouped by reason, with at most `limit` of each."""
    ordered = sorted(topics, key=lambda topic: topic.question)
    for kind, heading in HEADINGS.items():
        found = [(topic, concern) for topic in ordered for concern in topic.concerns if concern.kind == kind]
        if found:
            shown = f", {limit} shown" if limit and len(found) > limit else ""
            yield f"  {heading} ({len(found):,}{shown})"
        for topic, concern in found[:limit]:
            yield f"    {topic.question}  ({short(topic.id)}): {concern.text}"
