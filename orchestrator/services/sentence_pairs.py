"""Relates two sentences as a run would, without a ledger."""

from collections.abc import Callable

from orchestrator.errors import ClaimError, ModelsUnavailable
from orchestrator.match.matcher import Matcher
from orchestrator.match.sentences.comparison import compare
from orchestrator.match.sentences.statements import Statement
from orchestrator.models.text.models import text_models
from orchestrator.read.validation import take
from orchestrator.schema.links import Comparison
from orchestrator.settings.load import Settings


class SentencePairs:
    def __init__(self, settings: Settings, warn: Callable[[str], None]) -> None:
        self._matcher, self._warn = Matcher(settings.config, settings.rubric), warn
        self._models = text_models(*settings.text_models) if settings.text_models else None

    def compare(self, a: str, b: str) -> Comparison:
        statements = self._statement(a), self._statement(b)
        try:
            return compare(*statements, self._matcher.style, self._models)
        except ModelsUnavailable as error:
            self._models = None
            self._warn(f"{error}. The two sentences are compared by their words alone")
            return compare(*statements, self._matcher.style, None)

    def _statement(self, text: str) -> Statement:
        claim = take({"text": text}) if isinstance(text, str) and text.strip() else None
        if claim is None:
            raise ClaimError(f"{text!r:.60} is not a sentence, so there is nothing to compare")
        return self._matcher.statement(self._matcher.understand(claim))
