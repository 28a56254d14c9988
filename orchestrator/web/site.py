"""What a route is given."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from orchestrator.services.backlog import Backlog
from orchestrator.services.engine import Engine
from orchestrator.services.library import Library
from orchestrator.web.access.policy import Policy
from orchestrator.web.access.sessions import Sessions
from orchestrator.web.uploads.jobs import Jobs


@dataclass(frozen=True)
class Site:
    engine: Engine
    backlog: Backlog
    policy: Policy
    sessions: Sessions
    jobs: Jobs

    @property
    def library(self) -> Library:
        return Library(self.engine, backlog=self.backlog)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]
