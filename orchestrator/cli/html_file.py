"""What `debate show` found, as one HTML file."""

from orchestrator.errors import InputError
from orchestrator.ledger.ledger import Ledger
from orchestrator.web.html.documents import document
from orchestrator.web.viewing.claims import view_claim
from orchestrator.web.viewing.debates import view_debate, view_transcript
from orchestrator.web.viewing.topics import view_topic


def as_html(data: object, name: str, location: str) -> str:
    """`data` is what `--json` prints for the name."""
    if isinstance(data, dict) and "case_file" in data and not data["id"].startswith(name):  # so it is a file's
        try:
            view = view_transcript(data, name)
        except (LookupError, ValueError, StopIteration) as error:
            raise InputError(f"{name}: the transcript does not hold together: {error!r}") from None
        return document("debate/body.html", view.question, [view])
    with Ledger(location) as ledger, ledger.db.transaction():
        match data:
            case {"case_file": {"question": question}, "id": debate}:
                return document("debate/body.html", question, [view_debate(ledger, debate)])
            case {"submitted": _, "claim": claim}:
                shown = view_claim(ledger, claim)
                return document("topic/claim.html", shown.statement, [shown])
            case {"topics": topics}:
                return document("topic/body.html", name, [view_topic(ledger, topic["id"]) for topic in topics])
            case {"topic": topic, "id": position, "text": text}:
                return document("topic/body.html", text, [view_topic(ledger, topic, only=[position])])
            case {"id": topic}:
                whole = view_topic(ledger, topic)
                return document("topic/body.html", whole.title, [whole])
    raise AssertionError(name)
