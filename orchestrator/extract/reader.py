"""Has a model read each piece of a text, and collects what it proposes."""

from functools import partial
from typing import Any, NamedTuple

from orchestrator.debate.proceedings import Adjourned
from orchestrator.extract.document import Document
from orchestrator.extract.pieces import halves
from orchestrator.models.chat.meter import likely_tokens
from orchestrator.models.chat.request import ModelRequest
from orchestrator.panel.dry_run import WouldCall
from orchestrator.panel.exhibits import fence
from orchestrator.panel.model import Asker
from orchestrator.panel.replies import parse_proposals
from orchestrator.panel.reply_schemas import claims_schema
from orchestrator.schema.calls import Message, Reply
from orchestrator.schema.claim import Source
from orchestrator.settings.load import Settings
from orchestrator.settings.prompts import render_extractor
from orchestrator.text import Stretch, content_id

_MOST_HALVINGS = 3
_SHORTEST_TO_HALVE = 300
_REPLY_TO_PIECE = 2  # a guess: a reply quotes much of its piece, and says it again as claims


class PieceReading(NamedTuple):
    """What came of one piece. In a dry run, nothing may have."""

    piece: Stretch
    proposals: tuple[Any, ...] = ()
    failure: str | None = None


class _TooMuch(Exception):
    """The reply was cut off, and the same question would only have it cut off again."""


class PieceReader:
    def __init__(self, document: Document, source: Source, settings: Settings, model: str) -> None:
        self._document, self._model = document, model
        self._citation = source.model_dump(include={"name", "author", "title", "year"}, exclude_none=True)
        tiers, facets = settings.rubric.tiers, settings.facets
        if source.tier:
            tiers = {name: tier for name, tier in tiers.items() if tier.base <= tiers[source.tier].base}
        self._instructions = Message(role="system", content=render_extractor(settings, tiers, source.tier, facets).text)
        self._schema = claims_schema(tiers, facets)
        self._reply_tokens = settings.config.calls.reply_tokens

    def read(self, piece: Stretch, asker: Asker, halvings: int = 0) -> list[PieceReading]:
        can_halve = halvings < _MOST_HALVINGS and piece.end - piece.start >= _SHORTEST_TO_HALVE
        try:
            proposals, _ = asker.ask(self._request(piece), partial(_parse, can_halve=can_halve))
        except _TooMuch:
            parts = halves(self._document.text, piece)
            return [reading for part in parts for reading in self.read(part, asker, halvings + 1)]
        except Adjourned as reason:
            return [PieceReading(piece, failure=str(reason))]
        except WouldCall:
            return [PieceReading(piece)]
        return [PieceReading(piece, tuple(proposals))]

    def _request(self, piece: Stretch) -> ModelRequest:
        """With no line numbers, so that a piece which has only moved is answered from the journal."""
        text = self._document[piece].strip()
        shown = {"citation": self._citation, "heading": self._document.heading(piece), "text": text}
        brief = Message(role="user", content=f"{fence('piece', shown)}\n\n{fence('task', {'role': 'extractor'})}")
        likely = min(self._reply_tokens, _REPLY_TO_PIECE * likely_tokens(text))
        return ModelRequest(
            content_id("x", shown), "extractor", self._model, (self._instructions, brief), self._schema, likely
        )


def _parse(reply: Reply, can_halve: bool) -> list[Any]:
    if reply.finish == "cut_off" and can_halve:
        raise _TooMuch
    return parse_proposals(reply)
