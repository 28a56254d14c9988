"""What the nodes use and do not change: LangGraph hands it to each as `runtime.context`."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Self

from pydantic_core import CoreSchema, core_schema

from orchestrator.debate.proceedings import Panel
from orchestrator.deciding.seating import DebatePlanner
from orchestrator.deciding.working_topic import TOPICS_PER_PAGE, WorkingTopic
from orchestrator.graph.controls import Controls, Stage
from orchestrator.graph.shards.sharing import Job, Shards
from orchestrator.intake.adoption import Adoption
from orchestrator.intake.linking import Linker
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.panel.calls import PanelCalls
from orchestrator.research.catalogue import QuotationCheck
from orchestrator.research.examiner import Examiner
from orchestrator.research.researcher import Researcher
from orchestrator.schema.result import Result
from orchestrator.settings.load import Settings


@dataclass(frozen=True, kw_only=True)
class DebateContext:
    """All that a debate needs. A replay has no more than this."""

    panel: Panel
    calls: PanelCalls
    controls: Controls = field(default_factory=Controls)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        """LangGraph's server asks for the JSON Schema of a context. No part of this one can be given as JSON."""
        return core_schema.typed_dict_schema({})


@dataclass(frozen=True, kw_only=True)
class Context(DebateContext):
    ledger: Ledger
    settings: Settings
    matcher: Matcher
    adoption: Adoption
    linker: Linker
    planner: DebatePlanner
    quotations: Callable[[int], QuotationCheck]  # for the library as of this event
    panel_was_chosen: bool  # a panel that is only the default takes over no other panel's debates

    # These differ from run to run, as `calls` and `controls` do.
    rows: Iterable[object] = ()  # claims that are read as they are needed, since a file may hold millions
    finish: bool = False  # also take up whatever earlier runs left unfinished
    reopened: Collection[str] = ()  # also take up these topics
    shards: Shards = field(default_factory=Shards)
    matched: dict[str, WorkingTopic] | None = None  # in a shard, what it has matched for its polls
    traced_results: list[Result] = field(default_factory=list)  # the first ones, for a caller's callbacks

    @classmethod
    def of(cls, ledger: Ledger, settings: Settings, panel: Panel, *, panel_was_chosen: bool) -> Self:
        matcher = Matcher(settings.config, settings.rubric)
        adoption, controls = Adoption(ledger, settings, matcher), Controls()
        return cls(
            panel=panel,
            calls=PanelCalls(panel, controls.stop),
            controls=controls,
            ledger=ledger,
            settings=settings,
            matcher=matcher,
            adoption=adoption,
            linker=Linker(ledger, settings, matcher, adoption),
            planner=DebatePlanner(ledger, settings, panel.name, panel_was_chosen),
            quotations=lru_cache(maxsize=1)(lambda _: QuotationCheck(ledger)),
            panel_was_chosen=panel_was_chosen,
        )

    @cached_property
    def researcher(self) -> Researcher:
        """Each run has a context of its own, and so a researcher and an examiner of its own."""
        return Researcher(self.ledger, self.matcher, self.settings, self.adoption.require)

    @cached_property
    def examiner(self) -> Examiner:
        return Examiner(self.ledger, self.matcher, self.settings)

    def share(self, job: Job, topics: list[str]) -> list[str]:
        """Begin a stage, and give the run its first topics."""
        return self.shards.share(job, self.ledger.by_arrival(topics) if len(topics) > TOPICS_PER_PAGE else topics)

    def share_queue(self, queue: list[str], asked: Collection[str]) -> list[str]:
        """The part of it that the run begins with. A shard takes only topics that the run was `asked` to decide."""
        theirs = {topic for topic in queue if topic in asked and topic not in self.reopened}
        return sorted({*queue} - theirs | {*self.share("resolve", sorted(theirs))})

    def does(self, stage: Stage) -> bool:
        """A worker in a cluster does only some stages of a run."""
        return stage in self.controls.part.stages
