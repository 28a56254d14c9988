"""The keys under which the index files a statement, and those under which it looks for others.

Whether two statements meet depends on those two alone. In a graph index it would also depend on what else is in it,
and so the outcome on the order of arrival.
"""

import hashlib
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orchestrator.match.sentences.lexicon import ONE_OF_A_KIND, stem
from orchestrator.match.sentences.names import Name, name_of
from orchestrator.match.sentences.parts import Parts
from orchestrator.models.text.models import Vector

_DIRECTIONS = 1024
_NEAREST = 10


class Keys(NamedTuple):
    filed: frozenset[int]
    sought: frozenset[int]


def sentence_keys(parts: Parts, vector: Vector) -> Keys:
    """A sentence meets those about anyone whom it mentions. One that names nobody goes by where its vector points."""
    filed, sought = _by_name(parts.names[0], "subject", "mention") if parts.names else (_cells(vector),) * 2
    if not parts.names and (subject := parts.bare_subject):
        filed, sought = [*filed, f"subject head {subject}"], [*sought, f"mention has {subject}"]
    for name in parts.names:
        mention = _by_name(name, "mention", "subject")
        # "Sydney is the capital of Australia" has to find the other capital, whose subject it does not mention.
        unique = [f"only {word} {name.head}" for word in ONE_OF_A_KIND.intersection(parts.stems)]
        filed, sought = filed + mention[0] + unique, sought + mention[1] + unique
    # A subject may also be an ordinary word, such as "water".
    return Keys(
        _hashed([*filed, *(f"mention has {word}" for word in parts.stems)]),
        _hashed([*sought, *(f"subject head {word}" for word in parts.stems)]),
    )


def triple_keys(subject: str) -> Keys:
    """A triple meets the sentences that mention its subject, and needs no vector for that."""
    return Keys(*map(_hashed, _by_name(name_of(subject), "subject", "mention")))


def _by_name(name: Name, role: str, wanted: str) -> tuple[list[str], list[str]]:
    """Two names meet if the head of one is in the other. So two people called Marcus do not."""
    head, handles = stem(name.head), [stem(handle) for handle in name.handles]
    filed = [f"{role} head {head}", *(f"{role} has {handle}" for handle in handles)]
    return filed, [f"{wanted} has {head}", *(f"{wanted} head {handle}" for handle in handles)]


def _cells(vector: Vector) -> list[str]:
    """Cross-polytope hashing: near vectors tend to share one of their nearest directions in each of two fixed sets."""
    alignment = (_directions(len(vector)) @ vector.astype(np.float32)).reshape(2, _DIRECTIONS)
    first, second = np.argsort(-alignment, kind="stable")[:, :_NEAREST]
    return [f"cell {one} {other}" for one, other in product(first, second)]


@cache
def _directions(dimensions: int) -> NDArray[np.float32]:
    """From a hash, since a random generator's output may change between releases."""
    noise = np.frombuffer(hashlib.shake_256(b"directions").digest(2 * _DIRECTIONS * dimensions), np.uint8)
    return np.where(noise & 1, 1, -1).astype(np.float32).reshape(-1, dimensions)


def _hashed(keys: Iterable[str]) -> frozenset[int]:
    return frozenset(int.from_bytes(hashlib.blake2b(key.encode(), digest_size=6).digest()) for key in keys)
