"""Where a sentence ends, for all that cuts a text or a passage."""

import re
from functools import lru_cache

PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
# A word of some length comes before it and a capital after, so that "c. 140" and "M. Antonius" stay whole.
SENTENCE_BREAK = re.compile(
    r"""(?<=[^\s.]{2})[.!?]["'”’»)*_]*+(?:\[\^?\d+\]|[¹²³⁰-⁹])*+\s++(?=["“'‘«*_]{0,3}[^\W\d_a-z])|[。！？।؟][”」』]*\s*"""
)


@lru_cache(maxsize=1024)
def sentences_of(text: str) -> tuple[str, ...]:
    ends = sorted(found.end() for kind in (PARAGRAPH_BREAK, SENTENCE_BREAK) for found in kind.finditer(text))
    parts = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return tuple(filter(None, parts))
