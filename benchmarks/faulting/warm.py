"""Imported once by the process that the children are forked from. It does what each would spend a second on."""

import gc
import threading
from contextlib import suppress
from importlib import import_module

from benchmarks.faulting.plan import plan_for
from orchestrator import Orchestrator
from orchestrator.schema.base import Frozen

_USED_LATE = (
    *("benchmarks.faulting.round", "orchestrator.cli.batch", "orchestrator.cli.lookup", "orchestrator.cli.upkeep"),
    *("orchestrator.export.ledger_export", "orchestrator.ledger.verify", "orchestrator.ledger.backends.postgresql"),
    *("orchestrator.cli.clustered", "orchestrator.cli.working", "langchain_openai", "openai.resources", "jinja2"),
    "filelock",
)


def _build_models(base: type[Frozen]) -> None:
    for model in base.__subclasses__():
        model.model_rebuild(raise_errors=False)
        _build_models(model)


for _name in _USED_LATE:
    with suppress(ImportError):
        import_module(_name)
_build_models(Frozen)
with Orchestrator(":memory:", config={"sentences": {"words_only": True}}) as _orchestrator:
    _orchestrator.submit_many(plan_for(0).claims[:150])
assert threading.active_count() == 1, "a thread would not survive the fork"
gc.collect()
gc.freeze()  # or else each child's collector copies every page
