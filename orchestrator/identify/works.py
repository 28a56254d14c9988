"""Finds the sources that are one work, however they are cited."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from orchestrator.identify.addresses import address_key, is_address, is_at
from orchestrator.partition import Partition
from orchestrator.schema.claim import Source
from orchestrator.text import content_id, fold, words

_FILLER = frozenset({"the", "of", "and"})
_LONGEST_YEAR = 60  # characters; it is repeated for every word of the author
_PLACE_WORD = r"(?:(?:pp?|pg|ch|chap|bk|sec|col|fol|vol)(?:\. ?| )|(?:pages?|chapter|book|section|volume) |§+ ?)"
_PLACE = r"[\divxlc]+[a-z]?(?:[.:,-] ?\d+[a-z]?)*(?: ?ff?\.?)?"
_LOCATORS = (
    re.compile(rf"[,;: (]+{_PLACE_WORD}{_PLACE}\)?\.?$"),
    re.compile(r"(?:(?<=[^\W\d])|(?<=[^\W\d]\.)),? (?:\d+|[ivxlc]+)[.:]\d+(?:[.:-]\d+)*[a-z]?$"),  # Livy 21.3
    re.compile(r"(?<=\d{4}):? ?[,:] ?\d{1,3}(?:-\d+)?$"),  # Syme 1939, 52
)
_EDITION = re.compile(r",? \(?(?:\d+(?:st|nd|rd|th)|rev\.) ed(?:\.|n\.?|ition)\)?$|(?<=\w\w) \(\d{4}\)$")
_TITLE_THEN_NUMBER = re.compile(r"(.+, .*[^\W\d]\.?),? \d{1,3}(?:-\d+)?")  # Suetonius, Caesar 82
_CATALOGUE_ENTRY = re.compile(r"[A-Z]{2,}\b[^a-z]*\d")  # CIL 6.1284 is a thing of its own, not a page
_AUTHOR_FIRST = re.compile(r"(.+?)(?:, | \(?\d{4}\b)")  # Syme, The Roman Revolution; Syme 1939
_SITE = re.compile(r"(?:https?://)?(?:www\.)?((?:[\w-]+\.)+[a-z]{2,})/?")

# Words that add nothing to a name. They must not govern the rest: the Encyclopedia of Science is not Science.
_NEEDLESS = re.compile(
    r"(?<=\w\w)(?:,? \(?(?:online|website|web site)(?: edition)?\)?|, the free encyclopa?edia)$"
    r"|^(?:the )?encyclop(?:ae|æ|e)dia (?=[^\W\d]+(?: online)?$)|^english (?=wikipedia$)"
)
_GENRE = re.compile(r"(?<=\w\w) (?:encyclopa?edia|magazine|newspaper)$")
_DOMAIN = re.compile(r"(?:https?://)?(?:www\.|en\.)?([a-z-]{4,})\.(?:com|org|net|edu|gov|co\.uk)/?")
_ACRONYM = "~"  # opens the key of one, so that Ann is not the Asia News Network
# British and American spellings, and doubled letters in a word too long to be another word without them.
_VARIANTS = re.compile(
    r"(?<=\w\w)[ao](?=e\w{3})|(?<=\w{3}o)u(?=rs?\b)|(?<=log)ue(?=s?\b)|(?<=\w{3}i)[sz](?=ation|ed\b)"
)
_DOUBLED = re.compile(r"([a-z])\1")
_SHORT_WORD = 8


class Work(NamedTuple):
    id: str
    name: str


class Identity(NamedTuple):
    """The parts of a source that tell which work it is."""

    name: str | None
    author: str | None
    title: str | None
    year: int | str | None
    url: str | None
    derived_from: tuple[str, ...]

    @classmethod
    def of(cls, source: Source) -> "Identity":
        return cls(source.name, source.author, source.title, source.year, source.url, source.derived_from)


class _Keys(NamedTuple):
    own: frozenset[str]
    parents: frozenset[str]
    answers_to: frozenset[str]  # shorter forms by which it may be cited
    title: str
    author: frozenset[str]
    spelled: tuple[str, ...]  # its words in order; an abbreviated one keeps its full stop
    opening: tuple[str, ...]  # what an abbreviation keeps of each
    handles: frozenset[str]  # `_links` can tie it only to a source that shares one


def _plain_words(text: str) -> list[str]:
    unaccented = text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return [word for word in words(unaccented) if word not in _FILLER]


def _bag(text: str) -> str:
    found = _plain_words(text)
    numbers = [word for word in found if word.isdecimal()]  # their order matters: 6.12 is not 12.6
    return " ".join(sorted(word for word in found if not word.isdecimal()) + numbers) or fold(text)


@lru_cache(maxsize=16384)
def _respelled(key: str) -> str:
    """Equal for the keys of two spellings of a name. A word as short as a surname is left alone."""
    if key.startswith("url "):
        return key
    key = key.replace("æ", "ae")
    plain = (_VARIANTS.sub("", word) if len(word) > _SHORT_WORD else word for word in key.split())
    singled = ((word, _DOUBLED.sub(r"\1", word)) for word in plain)
    return " ".join(single if len(single) > _SHORT_WORD and word.isalpha() else word for word, single in singled)


def _other_names(name: str) -> Iterator[str]:
    """The keys that it has besides its own: `Encyclopaedia Britannica` and `Britannica Online` are `Britannica`."""
    if not is_address(name):
        yield _bag(_NEEDLESS.sub("", _without_locator(name)))
    if re.fullmatch("[A-Z]{3,}", name):
        yield _ACRONYM + name.lower()


def _short_names(name: str) -> Iterator[str]:
    """The keys of what may stand for it, or for another: `Time` for `Time magazine` or `time.com`, and initials."""
    plain = _without_locator(name)
    if found := _DOMAIN.fullmatch(plain):
        yield _bag(found[1])
    elif not is_address(name):
        yield _bag(_GENRE.sub("", plain))
        if re.fullmatch("[a-z ]+", plain) and len(named := _plain_words(plain)) > 2:
            yield _ACRONYM + "".join(word[0] for word in named)


@lru_cache(maxsize=64)  # each name is asked for several times in a row
def _without_locator(name: str) -> str:
    text = fold(name)
    if len(text) > 500 or _CATALOGUE_ENTRY.match(name):
        return text
    for locator in (_LOCATORS[0], *_LOCATORS):  # twice for "vol. 2, p. 14"
        text = locator.sub("", text)
    text = _EDITION.sub("", text) if ", " in text else text
    found = _TITLE_THEN_NUMBER.fullmatch(text)
    return found[1] if found else text


@lru_cache(maxsize=16384)
def name_key(name: str) -> str:
    """Equal for two spellings, pages or URL forms of one name."""
    return address_key(name) if is_address(name) else _bag(_without_locator(name))


def surnames(author: str) -> frozenset[str]:
    return frozenset(word for word in _plain_words(author) if len(word) > 2 or not word.isascii())


@lru_cache(maxsize=16384)
def _keys(source: Identity) -> _Keys:
    author, title = source.author or "", source.title or ""
    own = {name_key(source.name)} if source.name else set()
    if title:
        own.add(name_key(f"{author}, {title}" if author else title))
    elif author:
        own.add(name_key(f"{author} {source.year or ''}"))
    elif source.name and ", " in source.name:
        author, _, title = _without_locator(source.name).partition(", ")
    # The address of a whole site does not make its works one.
    if source.url and (not own or re.search(r"/|\[\(", address_key(source.url))):
        own.add(address_key(source.url))
    authors = {author, *surnames(author)} - {""}
    year = str(source.year or "")[:_LONGEST_YEAR]
    shorter = {*authors, *(f"{name} {year}" for name in authors if year), title} - {""}
    answers_to = set(map(_bag, shorter))
    if not author and (whole_name := source.name or title):
        own.update(_other_names(whole_name))
        answers_to.update(_short_names(whole_name))
    spelled = re.findall(r"\w+\.?", _without_locator(source.name or f"{author} {title}"))
    parents = frozenset(map(name_key, source.derived_from))
    opening, title_key, names = tuple(word[:3] for word in spelled), _bag(title), surnames(author)
    handles = set(map(_respelled, own | parents | answers_to))
    handles.update([" ".join(opening)] * (len(opening) > 1), [title_key] * bool(names))
    short = frozenset(answers_to - own)
    return _Keys(frozenset(own), parents, short, title_key, names, tuple(spelled), opening, frozenset(handles))


def _abbreviates(brief: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """`Tac. Ann.` for `Tacitus, Annals`."""
    return (
        len(brief) == len(full)
        and brief != full
        and all(
            whole.startswith(word[:-1])
            if word.endswith(".") and word[:-1].isalpha() and len(word) > 3
            else word == whole
            for word, whole in zip(brief, full, strict=True)
        )
    )


@lru_cache(maxsize=16384)
def goes_by(source: Identity, name: str) -> bool:
    """Whether `name` means this source, or one that it is derived from. An author or a site means all."""
    entry, meant = _keys(source), _keys(Identity(name, None, None, None, None, ()))
    authors = {_bag(source.author), *map(_bag, entry.author)} if source.author else set()
    if source.name and (found := _AUTHOR_FIRST.match(source.name)):
        authors.add(_bag(found[1]))
    addresses = [source.url or "", *filter(is_address, [source.name or "", *source.derived_from])]
    if (site := _SITE.fullmatch(fold(name))) and any(is_at(address, site[1]) for address in addresses):
        return True
    if not meant.own.isdisjoint(entry.own | entry.parents | authors | ({entry.title} if source.title else set())):
        return True
    if meant.title and meant.title == entry.title and meant.author and entry.author:
        return meant.author <= entry.author or entry.author <= meant.author
    return len(entry.spelled) > 1 and (
        _abbreviates(entry.spelled, meant.spelled) or _abbreviates(meant.spelled, entry.spelled)
    )


def may_be_short_for(sources: Iterable[Identity], fuller: Iterable[Identity]) -> Iterator[Identity]:
    """Those of `sources` that are no more than the author or the title of one of the others."""
    forms = {form for source in fuller for form in _keys(source).answers_to}
    return (source for source in sources if not forms.isdisjoint(_keys(source).own))


def _links(entries: set[_Keys]) -> Iterator[Iterable[str]]:
    """Sets of keys that name one work.

    What could belong to several works (a bare title, a digest of three authors) is tied to just one of them.
    It is then no further witness, and they stay independent of each other.
    """
    cited = {key for entry in entries for key in entry.own}
    spellings = defaultdict(list)
    for key in cited:
        spellings[_respelled(key)].append(key)
    yield from (keys for keys in spellings.values() if len(keys) > 1)
    meant, by_title, by_opening = defaultdict(list), defaultdict(list), defaultdict(list)
    for entry in entries:
        if entry.parents or len(entry.own) > 1:
            yield entry.own | (entry.parents - cited) | set(sorted(entry.parents & cited)[:1])
        for form in entry.answers_to:
            if keys := spellings.get(_respelled(form)):
                meant[min(keys)].append(min(entry.own))
        for surname in entry.author if entry.title else ():
            by_title[entry.title, surname].append(entry)
        by_opening[entry.opening].append(entry)
    for alike in (alike for alike in by_opening.values() if len(alike) > 1):
        for brief in (entry for entry in alike if len(entry.spelled) > 1 and "." in "".join(entry.spelled)):
            meant[min(brief.own)] += [min(full.own) for full in alike if _abbreviates(brief.spelled, full.spelled)]
    yield from ((key, min(fuller)) for key, fuller in meant.items() if fuller)
    for one in (entry for entry in entries if entry.title and entry.author):
        for other in min((by_title[one.title, surname] for surname in one.author), key=len):
            if other is not one and one.author <= other.author:  # "R. Syme" and "Syme, Ronald"
                yield one.own | other.own


def group_works(labels: Mapping[Identity, str]) -> dict[Identity, Work]:
    """The work behind each source. The grouping does not depend on their order."""
    handles = [_keys(source).handles for source in labels]
    seen, shared = set[str](), set[str]()
    for own in handles:
        shared |= seen & own
        seen |= own
    works, entangled = {}, {}
    for (source, label), own in zip(labels.items(), handles, strict=True):
        if shared.isdisjoint(own):
            works[source] = _alone(source, label)
        else:
            entangled[source] = label
    return works | _grouped(entangled) if entangled else works


@lru_cache(maxsize=16384)
def _alone(source: Identity, label: str) -> Work:
    return _grouped({source: label})[source]


def _grouped(labels: Mapping[Identity, str]) -> dict[Identity, Work]:
    keys = {source: _keys(source) for source in labels}
    joined = Partition()
    for linked in _links(set(keys.values())):
        joined.join(linked)

    members = defaultdict(list)
    for source, entry in keys.items():
        members[joined.first(min(entry.own))].append(source)

    def precedence(source: Identity) -> tuple[bool, bool, int, str]:
        return bool(source.derived_from), not source.title, len(labels[source]), labels[source]

    works = {}
    for key, sources in members.items():
        original = min(sources, key=precedence) if len(sources) > 1 else sources[0]
        works.update(dict.fromkeys(sources, Work(work_id(key), labels[original])))
    return works


@lru_cache(maxsize=16384)
def work_id(key: str) -> str:
    return content_id("s", key)
