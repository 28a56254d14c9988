"""How two claims bear on each other, as a user sees it."""

from tests.support.helpers import cited, decide


def relation(strong, weak, config=None):
    """Read off what becomes of a weak claim that follows a strong one."""
    first, second = decide(
        strong | {"sources": [cited("Dio")]}, weak | {"sources": [cited("Primer", "tertiary")]}, config=config
    )
    if second.decision == "accept":
        return "refines" if second.score == first.score else "apart"
    return {"duplicate": "duplicate", "reject": "conflict", "additive": "perspective"}[second.decision]
