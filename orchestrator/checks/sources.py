"""The checks of source criticism. They need only the case file, so `debate.facts` makes them with its other facts."""

from orchestrator.schema.case import FactKind

# By check: the kinds of fact that it finds.
SOURCE_CHECKS: dict[str, tuple[FactKind, ...]] = {
    "dependence": ("one_work", "dependent", "both_sides"),
    "distance": ("distance",),
    "quotations": ("misquoted",),
}
