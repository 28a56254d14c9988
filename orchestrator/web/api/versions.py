"""Tells a caller which version of the ledger it has read, for an act to name as `seen`."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import Response

from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.versions import version
from orchestrator.web.site import Site


@contextmanager
def reading(site: Site, response: Response) -> Iterator[Ledger]:
    with site.engine.reading() as ledger:
        response.headers["Ledger-Version"] = version(ledger)
        yield ledger
