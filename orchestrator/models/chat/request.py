"""One question for a model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from orchestrator.schema.calls import Message
from orchestrator.schema.expert import Role
from orchestrator.text import digest

Part = Role | Literal["extractor"]  # that a model can play


@dataclass(frozen=True)
class ModelRequest:
    debate: str  # or whatever else the call is for
    role: Part
    model: str
    messages: tuple[Message, ...]  # the instructions, and then the data
    schema: Mapping[str, Any]
    likely_reply: int = 400  # tokens, with no hidden reasoning: a guess for dry runs
    shared: str = ""  # the end of the instructions, where other experts have the same
    is_repeat: bool = False

    @property
    def turn(self) -> str:
        """Names the question, so that an answer to it is never paid for twice."""
        return digest([self.model, [message.content for message in self.messages]])

    @property
    def instructions(self) -> list[str]:
        """Their parts as they are sent. A provider's cache serves only the start of a prompt."""
        return [part for part in (self.shared, self.messages[0].content.removesuffix(self.shared).strip()) if part]

    @property
    def as_sent(self) -> tuple[Message, ...]:
        return (Message(role="system", content="\n\n".join(self.instructions)), *self.messages[1:])

    @property
    def text(self) -> str:
        return "".join(message.content for message in self.messages)

    def followed_by(self, note: str) -> "ModelRequest":
        *earlier, last = self.messages
        return replace(self, messages=(*earlier, Message(role="user", content=f"{last.content}\n\n{note}")))

    def with_complaint(self, complaint: str) -> "ModelRequest":
        reason = complaint.replace("<", "&lt;")  # it may repeat what the model wrote
        note = f"Your last reply could not be used: {reason}. Reply again, with the JSON object alone."
        return replace(self.followed_by(note), is_repeat=True)
