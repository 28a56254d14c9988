"""What LangSmith and a caller's callbacks see: one run with its claims and results, and the model calls under it.

Variables such as LANGSMITH_TRACING may have been set for another program, so they alone send nothing. The graph's own
steps are shown to nobody, since each holds the whole state. `allowed` is `tracing` in the configuration.
"""

import os
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import Context, ContextVar, copy_context
from typing import Any, TypeVar

from langchain_core.callbacks import BaseCallbackHandler, BaseCallbackManager
from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_core.runnables.config import (
    get_async_callback_manager_for_config,
    get_callback_manager_for_config,
    var_child_runnable_config,
)
from langgraph.constants import TAG_NOSTREAM

T = TypeVar("T")
Shown = Callable[[], dict[str, Any]]  # called only if someone is listening

MOST_TRACED = 1000  # claims and results of one run

_END: Any = object()
_callers_context: ContextVar[Context | None] = ContextVar("callers_context", default=None)


def call_model(call: Callable[[], T], *, allowed: bool) -> T:
    """In the caller's context. The thread must have been given a copy of its starter's."""

    def traced_if_asked() -> T:
        config = ensure_config()
        # A caller that streams messages is showing them to its user, and a panel's JSON is not for them.
        var_child_runnable_config.set({**config, "tags": [*config["tags"], TAG_NOSTREAM]})
        with _sending_only_if_asked(config, allowed):
            return call()

    return (_callers_context.get() or copy_context()).copy().run(traced_if_asked)


def as_one_run(
    start: Callable[[], Any], config: RunnableConfig, inputs: Shown, outputs: Shown, *, allowed: bool
) -> Iterator[Any]:
    """`start` streams a graph, to which it must not pass the callbacks in `config`."""
    config = ensure_config(config)
    with _sending_only_if_asked(config, allowed):
        manager = get_callback_manager_for_config(config)
        run = manager.on_chain_start(None, inputs() if manager.handlers else {}, **_naming(config))
    chunks, context = start(), _context_under(run.get_child())
    try:
        while True:
            # Anew for each chunk, since between them the caller's own code runs in this context.
            with _setting(_callers_context, context), unseen():
                chunk = next(chunks, _END)
            if chunk is _END:
                break
            yield chunk
    except BaseException as error:
        chunks.close()
        run.on_chain_error(error)
        raise
    run.on_chain_end(outputs())


async def as_one_async_run(
    start: Callable[[], Any], config: RunnableConfig, inputs: Shown, outputs: Shown, *, allowed: bool
) -> AsyncGenerator[Any]:
    config = ensure_config(config)
    with _sending_only_if_asked(config, allowed):
        manager = get_async_callback_manager_for_config(config)
        run = await manager.on_chain_start(None, inputs() if manager.handlers else {}, **_naming(config))
    chunks, context = start(), _context_under(run.get_child())
    try:
        while True:
            with _setting(_callers_context, context), unseen():
                chunk = await anext(chunks, _END)
            if chunk is _END:
                break
            yield chunk
    except BaseException as error:
        await chunks.aclose()
        await run.on_chain_error(error)
        raise
    await run.on_chain_end(outputs())


def is_watched(*, allowed: bool) -> bool:
    """Whether a run that began here would be shown to anyone."""
    config = ensure_config()
    with _sending_only_if_asked(config, allowed):
        return bool(var_child_runnable_config.get() or get_callback_manager_for_config(config).handlers)


@contextmanager
def unseen() -> Iterator[None]:
    """A graph that is invoked in here inherits nothing from the one that called it, and is not traced."""
    with _setting(var_child_runnable_config, None), _sending_nothing():
        yield


def _naming(config: RunnableConfig) -> dict[str, Any]:
    return {"name": config.get("run_name") or "orchestrator", "run_id": config.get("run_id")}


def _context_under(callbacks: BaseCallbackManager) -> Context:
    config: RunnableConfig = {"callbacks": callbacks}
    with _setting(var_child_runnable_config, config):
        return copy_context()


def _sending_only_if_asked(config: RunnableConfig, allowed: bool) -> AbstractContextManager[None]:
    from langchain_core.tracers.context import tracing_v2_callback_var  # these are slow to import
    from langchain_core.tracers.langchain import LangChainTracer
    from langsmith import get_tracing_context

    given, context = config.get("callbacks") or [], get_tracing_context()
    handlers = [*(given if isinstance(given, list) else given.handlers), tracing_v2_callback_var.get()]
    has_tracer = any(isinstance(handler, LangChainTracer) for handler in handlers)
    return nullcontext() if allowed or has_tracer or context["enabled"] or context["parent"] else _sending_nothing()


@contextmanager
def _sending_nothing() -> Iterator[None]:
    from langchain_core.tracers.context import tracing_v2_callback_var
    from langsmith import tracing_context

    # LangChain raises if one of these older variables is set and it has no tracer, so it is given an idle one.
    wants_tracer = os.environ.get("LANGCHAIN_TRACING") or os.environ.get("LANGCHAIN_HANDLER")
    tracer: Any = BaseCallbackHandler() if wants_tracer else None
    with tracing_context(enabled=False, parent=False), _setting(tracing_v2_callback_var, tracer):
        yield


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
