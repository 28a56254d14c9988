"""Countries, regions and towns, from GeoNames. Each of the two files is read when it is first needed."""

import lzma
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from orchestrator.text import bare

_SHORTENED = {"st": "saint", "ste": "sainte", "mt": "mount", "ft": "fort"}
_INITIALS = re.compile(r"(?<=\b\w) (?=\w\b)")


class Place(NamedTuple):
    """Its number is that of its line, which holds the next three fields and then its names."""

    number: str
    parent: str  # blank for a continent
    thousands: int  # of people; 0 for a region in which no town is listed
    city: str  # a much larger town, so close that this may be a district of it
    is_town: bool


@lru_cache(maxsize=4096)
def place_key(name: str) -> str:
    parts = _INITIALS.sub("", bare(name)).removeprefix("the ").split()
    return " ".join(_SHORTENED.get(word, word) for word in parts)


class _File:
    def __init__(self, name: str) -> None:
        self._is_towns = name == "towns"
        self._lines = lzma.decompress(files(__package__).joinpath(f"{name}.tsv.xz").read_bytes()).decode().splitlines()
        self._named: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(self._lines):
            for key in line.split("\t")[3:]:
                self._named[key].append(number)

    def named(self, key: str) -> list[Place]:
        return [self.at(number) for number in self._named.get(key, ())]

    def at(self, number: int) -> Place:
        parent, thousands, city, _ = self._lines[number].split("\t", 3)
        return Place(f"{'t' * self._is_towns}{number}", parent, int(thousands), city, self._is_towns)


_file = cache(_File)


def is_region(name: str) -> bool:
    """It reads only the small file."""
    return bool(_file("regions").named(place_key(name)))


@lru_cache(maxsize=4096)
def places_named(name: str) -> Sequence[Place]:
    """The most populous first."""
    key = place_key(name)
    return sorted((*_file("regions").named(key), *_file("towns").named(key)), key=lambda place: -place.thousands)


def regions_around(place: Place) -> tuple[Place, ...]:
    """From the nearest outward."""
    return _region_and_outward(place.parent)


@cache  # there are only so many regions
def _region_and_outward(number: str) -> tuple[Place, ...]:
    if not number:
        return ()
    region = _file("regions").at(int(number))
    return region, *_region_and_outward(region.parent)
