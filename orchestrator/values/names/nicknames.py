"""Given names that one person may go by, where neither is simply the beginning of the other."""

from functools import cache

from nicknames import NickNamer

_names = cache(NickNamer)


@cache
def _forms() -> dict[str, frozenset[str]]:
    """Of each nickname: itself, and the names that it may stand for."""
    return {name: frozenset({name, *full}) for name, full in _names().canonical_lookup.items()}


def are_forms_of_one_name(a: str, b: str) -> bool:
    """Of two words in lower case."""
    forms = _forms()
    if a in forms:
        return not forms[a].isdisjoint(forms.get(b, (b,)))
    return a in forms.get(b, (b,))


def is_a_given_name(word: str) -> bool:
    return bool(_names().canonicals_of(word) or _names().nicknames_of(word))
