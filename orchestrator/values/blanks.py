"""Tells the marks that people write for "not known" from values."""

import re
from functools import lru_cache

from orchestrator.schema.config import Kind
from orchestrator.text import fold, tidy, words

_AROUND = "?()[]<>{}*_. "
# What a catalogue says is not known. With other words, as in "Parts Unknown", the phrase may be a title.
_THING = (
    r"(?:(?:exact|birth|death|publication) )?"
    r"(?:date|year|place|location|name|author|artist|creator|maker|publisher|printer|producer|distributor|manufacturer"
    r"|origin|provenance|source|value|data|information|info|details|father|mother|parents?)(?: of \w+)?"
)
_NOT_KNOWN = (
    r"unknown|unspecified|unidentified|unrecorded|unstated|undetermined|undisclosed|unavailable|illegible"
    r"|(?:not|none) (?:yet )?(?:available|applicable|known|specified|identified|recorded|stated|given|listed|reported"
    r"|determined|disclosed|supplied|indicated|entered|provided)(?: (?:by|in) (?:the )?\w+)?"
)
_MARKS = (
    rf"(?:{_THING}:? (?:is )?)?(?:{_NOT_KNOWN})",
    rf"(?:unknown|unidentified|unspecified|no) {_THING}(?: (?:given|available))?",
    r"undated|not dated|unkn?|do(?:n't| not) know|tb[ad]|to be (?:announced|determined|confirmed|decided)",
    r"[-?._/ ]*|--:--|n ?/ ?[ak]|n\. ?[adknp]|null|\\n|#n/?[vd]|#n/a",
    r"0000-00-00(?: 00:00:00)?|00[/.]00[/.]0000|xxxx-xx-xx|uuuu",
    r"sine (?:loco|nomine|anno|dato|die)|nomen nescio|s\. ?l\.? ?[:,] ?s\. ?n",
    r"unbekannt|nicht (?:bekannt|ermittelbar)|keine angaben?|ohne (?:ort|jahr|datum|angabe)",
    r"inconnue?|sans (?:lieu|date|nom)|non (?:renseigné|précisé|identifié)e?",
    r"desconocid[oa]|sin (?:fecha|lugar|datos)|desconhecid[oa]|sem data|sconosciut[oa]|senza (?:data|luogo)",
    r"onbekend|okänd|ukendt|ukjent|nieznan[ya]|brak danych",
    r"неизвест(?:но|ен|на)|нет данных|不明|不詳|不详|未知|未詳|미상",
)
_IN_ANY_CASE = re.compile("|".join(_MARKS))
# In other capitals these are initials or names: S.A., O.J., Nan, Nat.
_AS_WRITTEN = re.compile(r"s\. ?[lndaf]|S\. ?l|[ok]\. ?[JOA]|[бБ]\. ?[мгди]|nan|NaN|NaT")
# Bare, these could be values: Blank is a surname, and a soldier may be missing.
_IN_BRACKETS = re.compile(r"[(\[<](?:blank|empty|missing|na|s\. ?[lndaf]\.?)[)\]>]")

# Marks that are also values, each with the words of a predicate that show it to be one.
_NAMING = re.compile(r"\b(?:\w*name|surnames?|names|author|editor|father|mother|spouse|wife|husband)\b")
_ALSO_VALUES = (
    (re.compile("Null"), _NAMING),
    (re.compile("-"), re.compile(r"\b(?:rhd?|rhesus\w*|sign|polarity|parity|strand|gram stain|electric\w* charge)\b")),
    (re.compile("NA"), re.compile(r"\b(?:code|iso|country|continent|region|province|symbol|abbreviation|initials)\b")),
    (re.compile(r"N\. ?[ADKNP]\.?"), re.compile(r"\b(?:initials|abbreviation|state)\b")),
    (re.compile("TB[AD]"), re.compile(r"\b(?:code|symbol|ticker|abbreviation|initials)\b")),
)


@lru_cache(maxsize=16384)
def is_no_value(text: str) -> bool:
    folded = fold(text)
    return bool(
        _IN_ANY_CASE.fullmatch(folded.strip(_AROUND))
        or _AS_WRITTEN.fullmatch(tidy(text).strip(_AROUND))
        or _IN_BRACKETS.fullmatch(folded)
    )


def may_be_no_value(text: str) -> bool:
    """Whether there is a predicate of which it is no value."""
    return is_no_value(text) or text.strip() == "NA"


def is_no_value_of(predicate: str, kind: Kind | None, text: str) -> bool:
    """As `is_no_value`, but `Null` is a surname and `-` an Rh factor. `NA`, as R writes it, is a mark only here."""
    if not may_be_no_value(text):
        return False
    shown = " ".join(words(predicate)) + {"name": " name", "names": " name"}.get(kind or "", "")
    return not any(value.fullmatch(tidy(text)) and sign.search(shown) for value, sign in _ALSO_VALUES)
