"""What a failed call means, whichever SDK raised it."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from langchain_core import exceptions
from pydantic import BaseModel

from orchestrator.models.chat.providers import Client
from orchestrator.text import clip

# A spent quota comes as a 400 or a 429, and then only its code tells it from a rate limit.
_QUOTA_CODE = re.compile(r"insufficient_quota|credit_balance_exhausted|_(?:spend|usage)_limit_(?:exceeded|reached)")
_QUOTA = re.compile(r"insufficient_quota|billing_|your credit balance|you have reached your .*usage limits", re.I)
_MODERATION = re.compile(r"moderation|flagged|content.(?:policy|filter)|guardrail", re.I)
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid) model|model\b[^.]{0,80}(?:not found|does not exist)", re.I
)
_NO_SCHEMAS = re.compile(r"response_format|json_schema|\bformat\b", re.I)
_OTHER_LIMIT = re.compile(r"\bmax_tokens\b.*(?:not supported|unsupported|deprecated).*max_completion_tokens", re.I)
# What each client makes of a proxy's own page, or of no body at all.
_NOT_JSON = re.compile("Unexpected response type|object has no attribute 'model_dump'|No data received")
_OPENING = 100
_LONGEST_WAIT = 900  # seconds; asked to wait longer, the run stops instead
_STATUS_OF = {
    exceptions.ModelAuthenticationError: 401,
    exceptions.ModelPermissionDeniedError: 403,
    exceptions.ModelNotFoundError: 404,
    exceptions.ModelRateLimitError: 429,
}


class Kind(Enum):
    FATAL = auto()  # no call can succeed
    RATE_LIMIT = auto()
    TRANSIENT = auto()
    TIMEOUT = auto()
    UNREACHABLE = auto()
    NO_SCHEMAS = auto()  # the server does not take a JSON schema
    OTHER_LIMIT = auto()  # the server wants `max_completion_tokens`
    REJECTED = auto()  # this request cannot succeed


class CallFailed(Exception):
    def __init__(self, kind: Kind, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.retry_after = retry_after


def diagnose(error: BaseException, client: Client, *, sent_schema: bool) -> CallFailed:
    # Ollama's client drops the response, with its headers, but leaves it on the error that it replaces.
    response = next((found for e in _causes(error) if (found := getattr(e, "response", None)) is not None), None)
    status = getattr(error, "status_code", None) or next((s for k, s in _STATUS_OF.items() if isinstance(error, k)), 0)
    kinds = " ".join(kind.__name__ for cause in _causes(error) for kind in type(cause).__mro__)
    said, gist = client.redact(str(error)), _gist(error, client)
    # Only the code and the opening words are the server's own: the rest may repeat the request.
    code, opening = str(getattr(error, "code", "")), gist[:_OPENING]
    if not status and error.args and isinstance(error.args[0], dict | BaseModel):  # an error in the body of a 200
        code = str(dict(error.args[0]).get("code"))
        status = int(code) if code.isdecimal() else 502
    retry_after = _retry_after(getattr(response, "headers", None) or {})

    def failed(kind: Kind, what: str) -> CallFailed:
        return CallFailed(kind, f"{client.name} {what}: {clip(gist, 200)}", retry_after)

    if status == 402 or _QUOTA.match(code) or _QUOTA.match(opening) or (status == 429 and _QUOTA_CODE.search(said)):
        return failed(Kind.FATAL, "has no quota left")
    if status == 401:  # without the server's words, which tend to show part of the key
        where = f" in {client.key_env}" if client.key_env else ""
        return CallFailed(Kind.FATAL, f"{client.name} refused the key{where} (HTTP 401)")
    if status == 403 and not _MODERATION.search(said):
        return failed(Kind.FATAL, "refused the key (HTTP 403)")
    if status == 404 or (status == 400 and _UNKNOWN_MODEL.search(f"{code} {opening}")):
        return failed(Kind.FATAL, f"is not known at that address (HTTP {status})")
    if retry_after and retry_after > _LONGEST_WAIT:
        return failed(Kind.FATAL, f"asks for a wait of {retry_after:,.0f} s")
    if status == 429:
        return failed(Kind.RATE_LIMIT, "is rate limited (HTTP 429)")
    if status in (408, 409) or (isinstance(status, int) and status >= 500):
        return failed(Kind.TRANSIENT, f"failed (HTTP {status})")
    if status in (400, 422) and client.limit_name and _OTHER_LIMIT.search(gist):
        return failed(Kind.OTHER_LIMIT, "takes no max_tokens")
    if status in (400, 422) and sent_schema and _NO_SCHEMAS.search(said):
        return failed(Kind.NO_SCHEMAS, "takes no JSON schema")
    if isinstance(status, int) and status >= 400:
        return failed(Kind.REJECTED, f"rejected the request (HTTP {status})")
    if "Timeout" in kinds:
        return CallFailed(Kind.TIMEOUT, f"{client.name} timed out; [calls] timeout allows more time")
    if re.search("ConnectError|ConnectionRefused", kinds):
        return failed(Kind.UNREACHABLE, "cannot be reached")
    if _NOT_JSON.search(said) or "JSONDecodeError" in kinds:
        return failed(Kind.TRANSIENT, "did not answer in JSON")
    if status == -1 or getattr(error, "is_retryable", False) or re.search("Connection|TransportError", kinds):
        return failed(Kind.TRANSIENT, "broke off")
    return failed(Kind.REJECTED, f"raised {type(error).__name__}")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(8):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _gist(error: BaseException, client: Client) -> str:
    """The server's own message, without the JSON around it."""
    body: Any = getattr(error, "body", None)
    while isinstance(body, dict):
        body = body.get("message") or body.get("error")
    return " ".join(client.redact(str(body or error)).split()).rstrip(".")


def _retry_after(headers: Any) -> float | None:
    for name, scale in (("retry-after-ms", 1000), ("retry-after", 1)):
        value = str(headers.get(name, "")).strip()
        if re.fullmatch(r"\d+(\.\d+)?", value):
            return float(value) / scale
    try:
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return None
