"""A scripted chat model, for testing a panel with no provider and no network."""

import json
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field, PrivateAttr

__all__ = ["Prompt", "ScriptedModel"]


@dataclass(frozen=True)
class Prompt:
    """What a model was sent, with the fenced data parsed."""

    instructions: str
    text: str

    def section(self, tag: str) -> Any:
        """One of `task`, `case_file`, `last_round`, `arguments`, `motions`, `evidence`, `piece`; None if absent."""
        found = re.search(rf"^<{tag}>\n(.*)\n</{tag}>$", self.text, re.MULTILINE)
        return json.loads(found[1]) if found else None

    @property
    def role(self) -> str:
        return str(self.section("task")["role"])

    @property
    def positions(self) -> list[dict[str, Any]]:
        return list(self.section("case_file")["positions"])

    @property
    def piece(self) -> str:
        """The part of a text that the extractor is to read."""
        return str(self.section("piece")["text"])

    def argument(
        self, steps: Sequence[Mapping[str, Any]] = (), motions: Sequence[Mapping[str, Any]] = ()
    ) -> dict[str, Any]:
        """A valid reply for a speaker. By default it cites one fact and moves nothing."""
        facts = [fact for position in self.positions for fact in position.get("facts", ())][:1]
        plain = [{"marker": "V", "text": fact["text"], "cites": [{"ref": fact["id"]}]} for fact in facts]
        return {"steps": list(steps) or plain or [{"marker": "~", "text": "Nothing to add."}], "motions": list(motions)}

    def verdict(self, uphold: bool | Callable[[dict[str, Any]], bool] = False) -> dict[str, Any]:
        """A valid reply for the judge, which grades nothing. `uphold` may decide motion by motion."""
        task = self.section("task")
        rulings = {
            motion["id"]: {"reason": "As scripted.", "upheld": uphold(motion) if callable(uphold) else uphold}
            for motion in self.section("motions")
        }
        grades = {
            position: {rubric: {"score": None, "null_reason": "not_applicable"} for rubric in task["rubrics"]}
            for position in task["grade"]
        }
        return {"rulings": rulings, "grades": grades}

    def grade(self, score: float | None = None, **fields: Any) -> dict[str, Any]:
        """A reply for the grader that cites all the evidence. By default it gives no score."""
        refs = [item["ref"] for item in self.section("evidence")["items"]]
        return {"score": score, "confidence": "high", "evidence_refs": refs, "null_reason": "not_applicable"} | fields

    def plain_reply(self) -> dict[str, Any]:
        if self.role == "extractor":
            return {"claims": []}
        if self.role == "doctor":
            return {"ok": True}
        if self.role == "grader":
            return self.grade()
        return self.verdict() if self.role == "judge" else self.argument()


class ScriptedModel(BaseChatModel):
    """Answers each role from its script, and with a valid reply that changes nothing where there is none.

    A script is a line, or a list of lines that are used up in turn. A line is text, a dict to send as JSON,
    an AIMessage, an exception to raise, or a function from the Prompt to any of these.
    """

    advocate: Any = None
    challenger: Any = None
    judge: Any = None
    grader: Any = None
    extractor: Any = None
    model_name: str = "script"
    prompts: list[Prompt] = Field(default_factory=list, repr=False)  # a tracer is sent the repr
    """Every prompt that it was sent."""

    _lock: threading.Lock = PrivateAttr(default_factory=threading.Lock)

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        prompt = Prompt(messages[0].text, messages[-1].text)
        line = getattr(self, prompt.role)
        with self._lock:
            earlier = sum(sent.role == prompt.role for sent in self.prompts) if isinstance(line, list) else 0
            self.prompts.append(prompt)
        if isinstance(line, list):
            line = line[earlier] if earlier < len(line) else None
        said = line(prompt) if callable(line) else line
        if isinstance(said, BaseException):
            raise said
        if not isinstance(said, AIMessage):
            said = AIMessage(said if isinstance(said, str) else json.dumps(said or prompt.plain_reply()))
        return ChatResult(generations=[ChatGeneration(message=said.model_copy())])
