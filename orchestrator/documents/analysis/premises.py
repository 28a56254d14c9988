"""Finds the steps that a step says it follows from."""

import re
from collections.abc import Iterator

from orchestrator.documents.analysis.leads import MARKER, NAMES, NUMBER
from orchestrator.documents.analysis.numbering import Numbering

_LABEL = rf"(?:[A-Z]?{NUMBER}(?:\([a-z]\))?|(?-i:[IVX]{{2,4}}))(?![\w%]|\.\d)"
_BRACKETED = rf"[(\[](?:{_LABEL}|[a-z]|[ivx]{{2,4}})[)\]]"
_ONE = rf"(?:{_BRACKETED}|\#?{_LABEL})"
_THROUGH = r"\s?(?:[-–—]{1,2}|\.\.+)\s?|\s(?:to|through)\s"
_JOINT = rf"(?:{_THROUGH}|\s?[,;+&]\s?(?:and\s)?|\s(?:and|with)\s)"
_REFERENCE = re.compile(
    rf"""
      \b(?P<step>steps?)\s?(?P<steps>(?:{_ONE}|(?-i:[A-Z])\b)(?:{_JOINT}(?:steps?\s)?{_ONE}){{0,200}})
    | \b(?P<word>{NAMES})s?\s(?P<named>(?:{_LABEL}|(?-i:[A-Z])\b)(?:{_JOINT}{_LABEL}){{0,200}})
    | (?<![\w)\]^.])(?P<bracketed>{_BRACKETED}(?:{_JOINT}{_BRACKETED}){{0,200}})
    | (?<![\w.])(?P<bare>\#?{_LABEL}(?:{_JOINT}\#?{_LABEL}){{0,200}})
    | \b(?P<last>(?:previous|preceding|last|prior)\s(?P<two>two\s)?steps?|(?P<pair>two\s)(?:previous|preceding)\ssteps
        |step\sabove|(?:by|from)\sthe\sabove)\b
    """,
    re.X | re.I,
)
_CUE = re.compile(
    r"(?i)\b(?:by|from|using|use|via|per|given|since|because(?: of)?|on|with|into|combin\w+|apply\w*|premises?"
    r"|together|view of|according to)\s$"
)
_GIVES = re.compile(r"(?i)\s(?:together\s|now\s)?(?:gives?|impl(?:y|ies)|shows?|yields?|proves?|means?)\b")
# `By 2,` and `follows from 1 and 2.`, but not `divide by 2` or `from 3 sources`.
_BARE_CUE = re.compile(
    r"(?i)(?:(?:^|[.;:,(\[—–]|\b(?:so|hence|thus|then|therefore|and))[\s*_]*"
    r"(?:by|from|using|combining|given|since|because(?: of)?)"
    r"|\b(?:follows|derived|inferred)\s(?:\w+\s)?from|\bpremises?)\s\(?$"
)
_BARE_END = re.compile(r"\s?(?:[,.;:)\]]|$)|\s(?:we|it|that|the|and|by|since|because|above|together|holds?)\b")


def find_premises(text: str, index: int, numbering: Numbering, *, listed: bool, suggested: bool) -> Iterator[str]:
    """The numbers of the premises of the step at `index`. In a `listed` text, every number is one.

    A number that may be something else, as in `from 58 to 50`, is a premise if there is such a step or if the step
    is `suggested`, and so has to have some.
    """
    text = " ".join(MARKER.sub("", text).split())
    for found in _REFERENCE.finditer(text):
        if found["last"]:
            yield from numbering.numbers[max(0, index - 1 - bool(found["two"] or found["pair"])) : index]
            continue
        before, end = text[max(0, found.start() - 30) : found.start()], found.end()
        cued = listed or _CUE.search(before) or _GIVES.match(text, end)
        if found["bare"] and not listed:
            cued = _BARE_CUE.search(before) and _BARE_END.match(text, end)
        if not cued and not found["step"]:
            continue
        prefix = f"{found['word']} " if found["word"] else ""
        listing = found["steps"] or found["named"] or found["bracketed"] or found["bare"]
        labels = _labels(listing, len(numbering.numbers))
        meant = {label: numbering.find(prefix + label, index) for label in labels}
        if found["word"] and found["word"].lower() == "premise" and not any(meant.values()):
            meant = {label: numbering.find(label, index) for label in labels}
        could_be_other = (found["bare"] or labels[0].isalpha()) and not any(meant.values())
        must_exist = found["step"] or (not found["word"] and (listed or (suggested and not could_be_other)))
        if found["bare"] and not must_exist and not all(meant.values()):
            continue
        for label, steps in meant.items():
            # Without a cue, a later step is only being mentioned: `this is used in step 5`.
            yield from (numbering.numbers[step] for step in steps if cued or step < index)
            if not steps and must_exist:
                yield label if label not in numbering.numbers else f"({label})"


def _labels(listing: str, longest_range: int) -> list[str]:
    labels: list[str] = []
    for through, label in re.findall(rf"(?i)({_THROUGH})?(?:steps?\s)?({_ONE}|\b(?-i:[A-Z])\b)", listing):
        label = re.sub(r"[()\[\]#]", "", label)
        stem, _, last = label.rpartition(".")
        first_stem, _, first = labels[-1].rpartition(".") if labels else ("", "", "")
        if through and stem == first_stem and (first + last).isdecimal() and int(last) - int(first) <= longest_range:
            labels += (f"{stem}.{number}".lstrip(".") for number in range(int(first) + 1, int(last)))
        labels.append(label)
    return labels
