"""A claim, with what was made of it."""

from collections.abc import Sequence
from typing import NamedTuple

from orchestrator.identify.citations import Cited
from orchestrator.identify.predicates import Meaning
from orchestrator.schema.claim import Claim
from orchestrator.schema.config import Predicate
from orchestrator.schema.identity import Mention
from orchestrator.schema.reading import Reading
from orchestrator.schema.topic import Period


class Understood(NamedTuple):
    id: str
    claim: Claim
    home: str  # the id of its topic, until a link joins that to another
    subject: str | None  # after aliases
    reading: Reading
    period: Period | None
    sources: Sequence[Cited]
    subject_mention: Mention | None
    object_mention: Mention | None  # if its value names an entity
    meaning: Meaning  # of its predicate
    value: str  # after aliases; of an edge, its description
    is_relative: bool = False  # its value is a date that is counted from that of its source

    @property
    def passages(self) -> list[str]:
        return [cited.source.passage for cited in self.sources if cited.source.passage]

    @property
    def quotations(self) -> list[str]:
        """Its passages less the paraphrases, which are not checked and so need no model."""
        return [c.source.passage for c in self.sources if c.source.passage and c.source.paraphrase is not True]

    @property
    def predicate(self) -> Predicate:
        return self.meaning.settings

    @property
    def is_exclusive(self) -> bool:
        return self.predicate.values == "one" or (self.predicate.values is None and self.claim.exclusive)
