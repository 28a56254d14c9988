"""Works out the digest of a new transcript: what `document_digest` gives, but with the rubrics encoded once."""

import hashlib
import json
import re
from collections.abc import Mapping

import msgspec

from orchestrator.remembering import by_identity
from orchestrator.schema.base import Frozen
from orchestrator.schema.transcript import Transcript

_ENCODER = msgspec.json.Encoder(order="sorted")
_EXPONENT = re.compile(rb"e[-+]?\d+(?:[,\]}]|$)")


def sealed(transcript: Transcript) -> Transcript:
    document = transcript.model_dump(mode="json", exclude_defaults=True, exclude={"rubric", "anchored_rubrics"})
    parts = {key: _canonical(value) for key, value in document.items()}
    scales = {name: _of_rubric(scale) for name, scale in transcript.anchored_rubrics.items()}
    whole = _joined(parts | {"rubric": _of_rubric(transcript.rubric), "anchored_rubrics": _joined(scales)})
    return transcript.model_copy(update={"digest": hashlib.sha256(whole).hexdigest()})


@by_identity(most=32)
def _of_rubric(rubric: Frozen) -> bytes:
    return _canonical(rubric.model_dump(mode="json", exclude_defaults=True))


def _joined(parts: Mapping[str, bytes]) -> bytes:
    return b"{%b}" % b",".join(b"%b:%b" % (json.dumps(key).encode(), parts[key]) for key in sorted(parts))


def _canonical(value: object) -> bytes:
    """As `json` writes it. msgspec writes the same, but for what is not plain ASCII and for tiny or vast numbers."""
    written = _ENCODER.encode(value)
    if written.isascii() and not (b"\x7f" in written or b"0.0000" in written or _EXPONENT.search(written)):
        return written
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode()
