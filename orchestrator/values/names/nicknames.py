"""Given names that one person may go by, where neither is simply the beginning of the other."""

from functools import cache

from nicknames import NickNamer

_names = cache(NickNamer)


@cache
def _forms(name: str) -> frozenset[str]:
    return frozenset({name, *_names().canonicals_of(name)})


def are_forms_of_one_name(a: str, b: str) -> bool:
    return not _forms(a).isdisjoint(_forms(b))


def is_a_given_name(word: str) -> bool:
    return bool(_names().canonicals_of(word) or _names().nicknames_of(word))
