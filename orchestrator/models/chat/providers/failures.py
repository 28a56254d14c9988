"""What a failed call means, whichever SDK raised it."""

import re
from enum import Enum, auto

from orchestrator.models.chat.providers.client import Client
from orchestrator.models.chat.providers.complaints import Complaint, read_complaint
from orchestrator.models.chat.providers.dialects import Draft
from orchestrator.models.chat.providers.form import Form
from orchestrator.text import clip

# A spent quota comes as a 400 or a 429, and then only its code tells it from a rate limit.
_QUOTA_CODE = re.compile(r"insufficient_quota|credit_balance_exhausted|_(?:spend|usage)_limit_(?:exceeded|reached)")
_QUOTA = re.compile(r"insufficient_quota|billing_|your credit balance|you have reached your .*usage limits", re.I)
# Gemini asks for a short wait even when the day's quota is gone, or the plan has none.
_GEMINI_QUOTA = re.compile(r"quotaId\W+\w*PerDay|Quota exceeded for metric: \S+ limit: 0\b")
_DAILY = re.compile(r"per.day|daily", re.I)
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (?:not valid|expired)")  # which Gemini sends as a 400
_MODERATION = re.compile(r"moderation|flagged|content.(?:\w+ )?(?:policy|filter)|guardrail", re.I)
_TOO_LONG = re.compile(r"too (?:long|large)|context.(?:length|size|window)|exceeds the maximum number of tokens", re.I)
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid) model|model\b[^.]{0,80}(?:not found|does not exist|identifier is invalid)",
    re.I,
)
# What each client makes of a proxy's own page, or of no body at all.
_NOT_JSON = re.compile("Unexpected response|object has no attribute 'model_dump'|No data received")
_OPENING = 100
_LONGEST_WAIT = 900  # seconds; asked to wait longer, the run stops instead
MORE_CONTEXT = "give the model a longer context, or lower [calls] prompt_chars"


class Kind(Enum):
    FATAL = auto()  # no call can succeed
    RATE_LIMIT = auto()
    MINUTE_LIMIT = auto()  # the quota for this minute is gone, and the server does not say when it returns
    TRANSIENT = auto()
    TIMEOUT = auto()
    UNREACHABLE = auto()
    WRONG_FORM = auto()  # the server would take it in another form
    MODERATED = auto()
    TOO_LONG = auto()
    REJECTED = auto()  # for a reason that we do not recognise

    @property
    def may_pass(self) -> bool:
        return self in (Kind.RATE_LIMIT, Kind.MINUTE_LIMIT, Kind.TRANSIENT, Kind.TIMEOUT, Kind.UNREACHABLE)


class CallFailed(Exception):
    def __init__(self, kind: Kind, message: str, retry_after: float | None = None, form: Form | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.retry_after = retry_after
        self.form = form  # the one to try next


def diagnose(error: BaseException, client: Client, sent: Draft) -> CallFailed:
    said = read_complaint(error, client.redact)
    status, retry_after = said.status, said.retry_after
    # Only the code and the opening words are the server's own: the rest may repeat the request.
    opening = said.gist[:_OPENING]
    is_moderated = status in (400, 403) and bool(_MODERATION.search(said.whole))

    def failed(kind: Kind, what: str, advice: str = "", form: Form | None = None) -> CallFailed:
        message = f"{client.name} {what}: {clip(said.gist, 300)}" + f"; {advice}" * bool(advice)
        return CallFailed(kind, message, retry_after, form)

    # Without a status, it is the SDK that will not send an option.
    is_refusal = status in (400, 402, 403, 404, 413, 422) or (not status and isinstance(error, ValueError | TypeError))
    is_refusal |= status == 429 and opening.startswith("Request too large")  # for the quota of a whole minute
    if is_refusal and not is_moderated and (form := sent.form.after(said.gist, sent.options, sent.limit)):
        return failed(Kind.WRONG_FORM, "wants the request in another form", form=form)
    if _is_out_of_quota(said):
        return failed(Kind.FATAL, "has no quota left")
    if status == 401 or (status == 400 and _BAD_KEY.search(said.whole)):
        where = f" in {client.key_env}" if client.key_env else ""  # the server's words tend to show part of the key
        return CallFailed(Kind.FATAL, f"{client.name} refused the key{where} (HTTP {status})")
    if "NoCredentialsError" in said.kinds:
        return failed(Kind.FATAL, "has no login")
    if is_moderated:
        return failed(Kind.MODERATED, f"rejected the request (HTTP {status})")
    if status == 403:
        return failed(Kind.FATAL, "refused the key (HTTP 403)")
    if status == 404 and "data policy" in said.gist:
        advice = 'to accept that, set options.openrouter_provider.data_collection = "allow"'
        return failed(Kind.FATAL, "is served only by providers that may keep requests", advice)
    if status == 404 or (status == 400 and _UNKNOWN_MODEL.search(f"{said.code} {opening}")):
        return failed(Kind.FATAL, f"is not known at that address (HTTP {status})")
    if retry_after and retry_after > _LONGEST_WAIT:
        return failed(Kind.FATAL, f"asks for a wait of {retry_after:,.0f} s")
    if status == 429:
        is_for_the_minute = retry_after is None and re.search("per.?min", said.whole, re.I)
        return failed(Kind.MINUTE_LIMIT if is_for_the_minute else Kind.RATE_LIMIT, "is rate limited (HTTP 429)")
    if status in (408, 409) or status >= 500:
        return failed(Kind.TRANSIENT, f"failed (HTTP {status})")
    if status >= 400 and _TOO_LONG.search(said.gist):
        return failed(Kind.TOO_LONG, f"rejected the request (HTTP {status})", MORE_CONTEXT)
    if status >= 400:
        return failed(Kind.REJECTED, f"rejected the request (HTTP {status})")
    if "Timeout" in said.kinds:
        return CallFailed(Kind.TIMEOUT, f"{client.name} timed out; [calls] timeout allows more time")
    if re.search("ConnectError|ConnectionRefused", said.kinds):
        return failed(Kind.UNREACHABLE, "cannot be reached")
    if _NOT_JSON.search(said.whole) or "JSONDecodeError" in said.kinds:
        return failed(Kind.TRANSIENT, "did not answer in JSON")
    if status == -1 or getattr(error, "is_retryable", False) or re.search("Connection|TransportError", said.kinds):
        return failed(Kind.TRANSIENT, "broke off")
    return failed(Kind.REJECTED, f"raised {type(error).__name__}")


def _is_out_of_quota(said: Complaint) -> bool:
    if said.status == 429 and (_QUOTA_CODE.search(said.whole) or _GEMINI_QUOTA.search(said.whole)):
        return True
    if said.status == 429 and said.retry_after is None and _DAILY.search(said.gist):  # with a delay, it is refilling
        return True
    return said.status == 402 or bool(_QUOTA.match(said.code) or _QUOTA.match(said.gist))
