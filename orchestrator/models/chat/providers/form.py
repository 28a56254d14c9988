"""How a request is put to a server, and how that changes when the server refuses a part of it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

SCHEMA, STORE, CACHE, EFFORT = "the JSON schema", "store", "the cache mark", "effort"
SAMPLING = ("temperature", "top_p", "top_k", "seed", "presence_penalty", "frequency_penalty", "verbosity")
OUR_OWN = (SCHEMA, CACHE, STORE)  # the user did not ask for these

_NAMES = {
    SCHEMA: r"response_?(?:format|(?:json_?)?schema|mime_?type)|json[_ ](?:schema|object|mode)|\bformat\b",
    STORE: r"\bstore\b",
    CACHE: r"cache_control|cachePoint|prompt caching",
    EFFORT: r"\breasoning[_.]effort\b|\beffort\b|\bthinking[_ ]?level|support thinking",
} | {option: rf"\b{option.replace('_', '_?')}\b" for option in SAMPLING}
_OBJECTS = re.compile(
    r"support|deprecated|unknown|unrecogni[sz]ed|unexpected|unavailable|invalid|extra|permit|allow|cannot|only|must",
    re.I,
)
_OTHER_LIMIT = re.compile(r"\bmax_tokens\b.*(?:not supported|unsupported|deprecated).*max_completion_tokens", re.I)
_RESPONSES_ONLY = re.compile(
    r"v1/responses|use the Responses API|not a chat model|chatCompletion operation does not work", re.I
)
_LIMIT = re.compile(r"max\w*tokens|maximum (?:context|tokens)|request too large", re.I)


@dataclass(frozen=True)
class Form:
    """Each change goes one way only, so a request cannot be reshaped for ever."""

    least_tokens: int  # for a reply: what any model is expected to allow
    most_tokens: int
    limit_name: str | None = None  # where LangChain's own name for the limit will not do
    uses_responses: bool | None = None  # None if the protocol has no Responses API
    left_out: frozenset[str] = frozenset()

    def without(self, *options: str) -> "Form":
        return replace(self, left_out=self.left_out.union(options))

    def after(self, refusal: str, sent: Collection[str], limit: int) -> "Form | None":
        """The form that meets this refusal of a request in this one. None if it names nothing that can change."""
        if self.uses_responses is False and _RESPONSES_ONLY.search(refusal):
            return replace(self, uses_responses=True)
        if self.limit_name == "max_tokens" and _OTHER_LIMIT.search(refusal):
            return replace(self, limit_name="max_completion_tokens")
        named = {found.start(): option for option in sent if (found := re.search(_NAMES[option], refusal, re.I))}
        if named and _OBJECTS.search(refusal):
            return self.without(named[min(named)])  # any other is named as the reason
        if limit > self.least_tokens and _LIMIT.search(refusal):
            return replace(self, most_tokens=max(self.least_tokens, limit // 2))
        return None
