"""Finds the JSON answer in a reply as models really write it."""

import json
import re
from typing import Any

from orchestrator.errors import BadReply
from orchestrator.schema.calls import Reply

_LANDMARK = re.compile(r'<(/?)(?:think|thinking|reasoning)>|\{(?=\s*")')
_END_OF_THOUGHT = re.compile(r"</(?:think|thinking|reasoning)>")
_DECODER = json.JSONDecoder(strict=False)  # models put raw line breaks in strings
_MOST_FALSE_STARTS = 200
_MOST_ANSWERS = 200  # a model that is caught in a loop writes thousands


def answers_in(reply: Reply, key: str) -> list[dict[str, Any]]:
    """Each JSON object with that key, outside any block of thinking. There is at least one."""
    if reply.finish == "refused":
        raise BadReply("it was a refusal")
    if reply.finish == "cut_off":
        raise BadReply("it was cut off before the end, so it needs to be shorter")
    if not reply.text.strip():
        raise BadReply("it was empty")

    text, at, false_starts = reply.text, 0, 0
    answers: list[dict[str, Any]] = []
    while (found := _LANDMARK.search(text, at)) and false_starts < _MOST_FALSE_STARTS:
        at = found.end()
        if found[1] == "/":  # some servers leave off the opening tag
            answers.clear()
        elif found[1] == "":
            end = _END_OF_THOUGHT.search(text, at)
            false_starts += not end
            # An unclosed tag starts a thought only at the very beginning; later, it is just being mentioned.
            at = end.end() if end else at if text[: found.start()].strip() else len(text)
        else:
            try:
                value, at = _DECODER.raw_decode(text, found.start())
            except (ValueError, RecursionError):
                false_starts += 1
                continue
            if key in value and len(answers) < _MOST_ANSWERS and value not in answers:
                answers.append(value)
    if not answers:
        raise BadReply(f'it held no complete JSON object with the key "{key}"')
    return answers
