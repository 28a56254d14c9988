"""Whether a position is exported as a simple property or as a CRMinf reasoning chain."""

from decimal import Decimal

from orchestrator.schema.rubric import ApproachRules
from orchestrator.text import figure


def chain_reasons(
    score: Decimal, source_count: int, has_conflicting_views: bool, explicit_reasoning: bool, rules: ApproachRules
) -> tuple[str, ...]:
    """Every reason for a chain. With none, a simple property will do."""
    reasons = []
    if score < rules.chain_below:
        reasons.append(f"the score is below {figure(rules.chain_below)}")
    if source_count > 1 and score < rules.several_sources_chain_below:
        reasons.append(f"it has several sources and a score below {figure(rules.several_sources_chain_below)}")
    if has_conflicting_views:
        reasons.append("conflicting views exist")
    if explicit_reasoning:
        reasons.append("explicit reasoning was asked for")
    return tuple(reasons)
