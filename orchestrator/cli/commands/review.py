"""`debate review`."""

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption, say, say_json
from orchestrator.text import count


def review(ledger: LedgerOption = DEFAULT_LEDGER, as_json: JsonOption = False) -> None:
    """List the questions that need a person, by reason."""
    from orchestrator.cli.upkeep import bring_up_to_date
    from orchestrator.record.ledger import Ledger
    from orchestrator.record.queries import topics_to_review
    from orchestrator.render.concerns import concern_lines, most_pressing_first

    with Ledger(ledger) as opened:
        bring_up_to_date(opened)
        topics = most_pressing_first(topics_to_review(opened))
    if as_json:
        items = [
            {"topic": topic.id, **topic.model_dump(include={"question", "debate", "concerns"})} for topic in topics
        ]
        say_json({"items": items})
    elif topics:
        say([f"Needs a look: {count(len(topics), 'question')}", *concern_lines(topics)])
    else:
        say(["Nothing needs a look."])
