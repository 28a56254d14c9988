"""Puts the application together."""

import pkgutil
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from types import ModuleType

from fastapi import APIRouter, FastAPI

from orchestrator.services.backlog import Backlog
from orchestrator.services.engine import Engine
from orchestrator.web import api, pages, refusals
from orchestrator.web.access.guard import Guard
from orchestrator.web.access.policy import Policy
from orchestrator.web.access.sessions import Sessions
from orchestrator.web.site import Site
from orchestrator.web.uploads.jobs import Jobs


def create_app(engine: Engine, policy: Policy | None = None) -> FastAPI:
    backlog = Backlog(engine)
    site = Site(engine, backlog, policy or Policy(), Sessions(), Jobs(engine, backlog))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with site.backlog, site.jobs:
            yield

    # FastAPI's own pages of docs load their scripts from another site.
    app = FastAPI(
        title="debate-orchestrator",
        version=version("debate-orchestrator"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    app.state.site = site
    app.add_middleware(Guard, engine.ledger, site.policy, site.sessions, refusals.refusal)
    refusals.register(app)
    for router in _routers(api):
        app.include_router(router)
    for router in _routers(pages):
        app.include_router(router, include_in_schema=False)
    return app


def _routers(package: ModuleType) -> Iterator[APIRouter]:
    modules = (import_module(f"{package.__name__}.{found.name}") for found in pkgutil.iter_modules(package.__path__))
    return (module.router for module in modules if hasattr(module, "router"))
