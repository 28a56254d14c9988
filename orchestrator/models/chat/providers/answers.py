"""Reads a model's answer: why it stopped, what it used, and whether it was shown the whole prompt."""

import math
import re
from collections.abc import Mapping
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.messages.ai import UsageMetadata

from orchestrator.models.chat.meter import likely_tokens, most_tokens
from orchestrator.schema.calls import Finish, Reply

_STOP_FIELDS = ("normalized_finish_reason", "finish_reason", "stop_reason", "stopReason", "done_reason", "status")
_CUT_OFF = re.compile("length|max_tokens|model_length|model_context_window_exceeded|incomplete|error|pause_turn")
_REFUSED = re.compile("refusal|content_filter(?:ed)?|guardrail_intervened|safety|prohibited_content|recitation")
_LONGEST_REPLY = 200_000
_MOST_BYTES_A_TOKEN = 7  # prose has about 4.5
_SMALLEST_WINDOW = 2000
_LEEWAY = range(-1, 4)  # tokens that a server keeps or sets aside when it cuts a prompt


def reply_of(answer: AIMessage, model: str, text: str, prompt: str) -> Reply:
    # Some servers report no usage, or zeros, or count hidden reasoning only in the total.
    usage = answer.usage_metadata or UsageMetadata(input_tokens=0, output_tokens=0, total_tokens=0)
    read = usage["input_tokens"] or likely_tokens(prompt)
    shown = usage["output_tokens"] or likely_tokens(text)
    written = max(shown, usage["total_tokens"] - read)
    of_input, of_output = usage.get("input_token_details", {}), usage.get("output_token_details", {})
    as_sent = (answer.response_metadata.get("token_usage") or {}).get("prompt_tokens_details") or {}  # for Mistral
    cached = min(read, _counted(of_input, "cache_read") or _counted(as_sent, "cached_tokens"))
    stored = _counted(of_input, "cache_creation", "5m_input_tokens", "1h_input_tokens")
    return Reply(
        model=model,
        text=text[:_LONGEST_REPLY],
        finish="cut_off" if len(text) > _LONGEST_REPLY else _finish(answer),
        input_tokens=read,
        output_tokens=written,
        cached_tokens=cached,
        cache_write_tokens=min(read - cached, stored),
        reasoning_tokens=min(written, _counted(of_output, "reasoning") or written - shown),
    )


def may_be_half_read(answer: AIMessage, prompt: str, window: int | None) -> bool:
    """Ollama cuts a long prompt to its window, or to half of that, and says so only by the count of what it read."""
    read = answer.usage_metadata["input_tokens"] if answer.usage_metadata else 0
    if not 0 < read < most_tokens(prompt):
        return False
    is_ollama = window is not None or answer.response_metadata.get("system_fingerprint") == "fp_ollama"
    is_far_short = len(prompt.encode()) > read * _MOST_BYTES_A_TOKEN
    if is_far_short and not window and (is_ollama or read >= _SMALLEST_WINDOW):
        return True
    sizes = [2 ** round(math.log2(max(read, 512)))]
    if is_ollama:
        sizes += [window, window // 2] if window else [round(read, -3)]
    return any(read - size in _LEEWAY for size in sizes)


def _counted(details: Mapping[str, Any], *kinds: str) -> int:
    """LangChain puts the service tier, or the cache's lifetime, in front of some names."""
    return sum(number for name, number in details.items() if name.endswith(kinds) and isinstance(number, int))


def _finish(answer: AIMessage) -> Finish:
    stops = {str(answer.response_metadata.get(field)).lower() for field in _STOP_FIELDS}
    parts = answer.content if isinstance(answer.content, list) else []
    has_refusal = any(isinstance(part, dict) and part.get("type") == "refusal" for part in parts)
    if any(map(_REFUSED.fullmatch, stops)) or has_refusal or answer.additional_kwargs.get("refusal"):
        return "refused"
    return "cut_off" if any(map(_CUT_OFF.fullmatch, stops)) else "complete"
