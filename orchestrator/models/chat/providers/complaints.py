"""What a server said of a failed call. Each SDK keeps it in another place."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from langchain_core import exceptions
from pydantic import BaseModel

_STATUS_OF = {
    exceptions.ModelAuthenticationError: 401,
    exceptions.ModelPermissionDeniedError: 403,
    exceptions.ModelNotFoundError: 404,
    exceptions.ModelRateLimitError: 429,
}
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_SPAN = r"(\d+(?:\.\d+)?) ?(ms|s|m|h)(?:ec(?:ond)?s?|in(?:ute)?s?|ours?)?(?![a-z])"
_DELAY = re.compile(rf"(?:retryDelay\W+|(?:retry|try again) (?:in|after) )((?:{_SPAN} ?)+)", re.I)


@dataclass(frozen=True)
class Complaint:
    status: int  # 0 if no server answered
    code: str
    gist: str  # the server's own message, without the JSON around it
    whole: str
    kinds: str  # the names of the error's classes, and of its causes'
    retry_after: float | None


def read_complaint(error: BaseException, redact: Callable[[str], str]) -> Complaint:
    # Some clients drop the response, with its headers, but leave it on the error that they replace.
    status, headers, body = next((found for cause in _causes(error) if (found := _response(cause))), (0, {}, None))
    status = getattr(error, "status_code", None) or (status if status >= 400 else 0)
    status = status or next((known for kind, known in _STATUS_OF.items() if isinstance(error, kind)), 0)
    code = str(getattr(error, "code", ""))
    if not status and error.args and isinstance(error.args[0], dict | BaseModel):  # an error in the body of a 200
        body = dict(error.args[0])
        code = str(body.get("code"))
        status = int(code) if code.isdecimal() else 502
    whole = redact(f"{error} {body or ''}")
    asked = _retry_after(headers)
    return Complaint(
        status=status if isinstance(status, int) else 0,
        code=code,
        gist=" ".join(redact(_message(body) or str(error)).split()).rstrip("."),
        whole=whole,
        kinds=" ".join(kind.__name__ for cause in _causes(error) for kind in type(cause).__mro__),
        retry_after=_delay_in(whole) if asked is None and status in (429, 503) else asked,
    )


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(8):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _response(error: BaseException) -> tuple[int, Mapping[str, str], Any] | None:
    response: Any = getattr(error, "raw_response", getattr(error, "response", None))
    if isinstance(response, dict):  # botocore's
        about = response.get("ResponseMetadata", {})
        return about.get("HTTPStatusCode", 0), about.get("HTTPHeaders", {}), response.get("Error", {}).get("Message")
    if not hasattr(response, "status_code"):
        return None
    body = None
    with suppress(ValueError, RuntimeError):  # it is not JSON, or is a stream that was never read
        body = json.loads(response.content)
    return response.status_code, response.headers, body if response.status_code >= 400 else None


def _message(body: Any) -> str:
    if isinstance(body, list):
        return "; ".join(map(_message, body))
    if not isinstance(body, dict):
        return str(body or "")
    if "msg" in body:  # a server that checks requests with pydantic
        return f"{'.'.join(map(str, body.get('loc', ())))}: {body['msg']}"
    passed_on = isinstance(body.get("metadata"), dict) and body["metadata"].get("raw")  # by OpenRouter
    return _message(passed_on or body.get("message") or body.get("error") or body.get("detail"))


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, scale in (("retry-after-ms", 1000), ("retry-after", 1)):
        value = str(headers.get(name, "")).strip()
        if re.fullmatch(r"\d+(\.\d+)?", value):
            return float(value) / scale
    try:
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return None


def _delay_in(text: str) -> float | None:
    """The longest, since Gemini gives it twice and rounds one of them down."""
    spans = (re.findall(_SPAN, found[1].lower()) for found in _DELAY.finditer(text))
    return max((sum(float(number) * _SECONDS_IN[unit] for number, unit in span) for span in spans), default=None)
