"""What each marker needs of a step, and what a step falls to without it."""

import re
from collections.abc import Sequence

from orchestrator.schema.analysis import Support
from orchestrator.schema.claim import Source
from orchestrator.schema.topic import Marker
from orchestrator.score.markers import best_marker
from orchestrator.score.premises import Footing
from orchestrator.text import clip

_LONGEST_REASON = 200
_PAGE_OR_YEAR = re.compile(r", \d\d$")


def footing(claimed: Marker | None, support: Support) -> Footing:
    """The highest marker whose needs the step meets, and never one above its author's."""
    premises = support.premises
    uncited, underived = _uncited(support.sources), _underived(support)
    if claimed is None:
        return Footing("~", "it has no marker", premises)
    if claimed == "~":
        doubt = clip(support.doubt.rstrip(".;"), _LONGEST_REASON) if support.doubt else None
        return Footing("~", doubt or "it is marked speculative, with no reason given", premises)
    if claimed == "V" and uncited:
        return Footing("~" if underived else "S", uncited, premises)
    if claimed == "V":
        return Footing("V", best_marker(support.sources)[1], premises)
    if underived:
        return Footing("~", underived + ", though its citation would earn it [V]" * (not uncited), premises)
    return Footing("S", "it names its premises and the chain from them", premises)


def unsaid(support: Support) -> list[str]:
    """What a step marked speculative has yet to say."""
    needs = {"why it is speculative": support.doubt, "what would verify or refute it": support.test}
    return [need for need, given in needs.items() if not given]


def _uncited(sources: Sequence[Source]) -> str | None:
    if not sources:
        return "it cites no source with author, title and year"
    marker, reason = best_marker(sources)
    if marker == "V":
        return None
    if full := [source for source in sources if source.fully_cited]:
        has_words = any(source.passage or source.paraphrase for source in full)
        return reason if has_words else "it neither quotes the exact words of its source nor notes a paraphrase"
    source = sources[0]
    if source.name:
        missing = "an author or a title" if source.year else "a year"
        missing += ' (one below 100 needs its era, as in "98 CE")' * bool(_PAGE_OR_YEAR.search(source.name))
    else:
        parts = {"an author": source.author, "a title": source.title, "a year": source.year}
        missing = " and ".join(part for part, given in parts.items() if not given)
    return f'its citation "{clip(source.label, 60)}" lacks {missing}'


def _underived(support: Support) -> str | None:
    if not support.premises:
        return "it names no step as its premise"
    return None if support.chain else "it lists premises, but not the chain of reasoning from them"
