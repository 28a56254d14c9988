"""The form of a name or an identifier: what is left when its spelling is set aside."""

import re
from collections.abc import Iterable
from functools import lru_cache

from orchestrator.schema.identity import Mention, Referent
from orchestrator.text import bare, content_id, fold, tidy

_ARTICLE = re.compile(r"^the (?=\w)|(?<=\w), the$")
_LEGAL_ENDING = re.compile(
    r"(?<=\w\w)(?: (?:and )?(?:co|company|inc|incorporated|corp|corporation|ltd|limited|llc|llp|plc|gmbh|pty))+$"
)
_INITIALS = re.compile(r"(?<=\b[^\W\d])\.(?=[^\W\d]\b)")
# Signs that tell names apart: C++ from C, A- from A, and version 1.10 from 11.0.
_SIGNS = re.compile(r"[+#*′]|(?<=\w)-$|^-(?=\d)|(?<=\d)[./](?=\d)")
_ADDRESS = re.compile(r"(?i)https?://(?:www\.)?([^/]+)/(?:(.*)[/#])?([^/#]+)/?")
_IDENTIFIED = "ID "  # no folded name has capitals
_SCHEMES = {"wd": "wikidata", "wikidata.org": "wikidata", "viaf.org": "viaf", "orcid.org": "orcid"}


@lru_cache(maxsize=16384)
def name_form(name: str) -> str:
    """Names with one form are one name for certain."""
    folded = _ARTICLE.sub("", fold(name.replace("_", " ").replace("&", " and ")))
    words = bare(_INITIALS.sub(" ", folded))
    return " ".join([_LEGAL_ENDING.sub("", words) or folded, *_SIGNS.findall(folded)])


@lru_cache(maxsize=16384)
def identifier_form(identifier: str) -> str:
    """As `scheme:number`. `Q42`, `wd:Q42` and its address at Wikidata have one form."""
    text = tidy(identifier)
    if address := _ADDRESS.fullmatch(text):
        host = address[1].lower()
        return f"{_SCHEMES.get(host) or '/'.join(filter(None, [host, address[2]]))}:{address[3]}"
    if re.fullmatch(r"[Qq][1-9]\d*", text):
        return f"wikidata:{text.upper()}"
    scheme, colon, number = text.partition(":")
    return f"{_SCHEMES.get(scheme.lower(), scheme.lower())}:{number.strip()}" if colon else f":{text}"


def scheme_of(identifier: str) -> str:
    return identifier.partition(":")[0]


def mention_key(mention: Mention) -> str:
    """Mentions with one key are always of one entity. An identifier decides, whatever the name."""
    return f"{_IDENTIFIED}{mention.identifier}" if mention.identifier else fold(mention.meant)


def identifier_in(key: str) -> str | None:
    return key.removeprefix(_IDENTIFIED) if key.startswith(_IDENTIFIED) else None


def identifiers_clash(keys: Iterable[str]) -> bool:
    """Whether two of these keys are identifiers of one scheme."""
    schemes = [scheme_of(identifier) for key in keys if (identifier := identifier_in(key))]
    return len(set(schemes)) < len(schemes)


@lru_cache(maxsize=16384)
def own_entity(key: str) -> str:
    """The id of the entity of a mention that nothing but its form joins to another."""
    return content_id("e", key if identifier_in(key) else name_form(key))


@lru_cache(maxsize=4096)
def own_referent(key: str) -> Referent:
    return Referent(entity=own_entity(key), certain=own_entity(key))


def if_unusual(referent: Referent, key: str) -> Referent | None:
    """None if it is the mention's own, which need not be stored."""
    return None if referent.entity == referent.certain == own_entity(key) else referent


@lru_cache(maxsize=16384)
def triple_home(key: str, predicate: str) -> str:
    return content_id("t", [key, predicate])
