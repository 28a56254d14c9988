"""Weighs which names are probably of one entity, by their likeness and by what is claimed of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from orchestrator.identify.calling import short_names
from orchestrator.identify.clusters import Clusters
from orchestrator.identify.lookalikes import PART, Likeness, lookalikes, numbered_apart
from orchestrator.identify.profiles import Profile, agreeing, are_far_apart, joint_profile, readings
from orchestrator.text import count, fold
from orchestrator.values.style import Style

_LINKED_FROM, _MARGIN = 0.8, 0.15  # the weight of a pair, and its lead over a pair that it excludes
_SUGGESTED_FROM, _SLACK = 0.45, 0.02
_IN_ONE_SOURCE_FROM = 0.9  # a source keeps to one name for one thing, but for a slip of the pen
_FOR_AGREEING, _FOR_DIFFERING, _FOR_FAR_APART = 0.17, -0.1, -0.3
_COMMON = 5  # subjects with one value, past which sharing it says nothing
_MOST_NAMES = 8  # that guesses may join
_SAME_NAME = Likeness(_SUGGESTED_FROM, False, "the same name")


class Candidate(NamedTuple):
    """Of two clusters, by their first keys."""

    a: str
    b: str
    weight: float
    is_plain: bool  # their names or their facts leave little room for two things
    reason: str


class Guessing:
    def __init__(self, clusters: Clusters, profiles: Mapping[str, Profile], style: Style) -> None:
        self._clusters, self._style = clusters, style
        self._profiles = {first: joint_profile(profiles, keys) for first, keys in clusters.members.items()}
        dossiers = [dossier for profile in profiles.values() for dossier in profile.homes.values()]
        self._short_names = list(short_names(dossiers))
        self._holders = Counter((dossier.predicate, fold(g.value)) for dossier in dossiers for g in dossier.values)
        self._bearers: dict[str, list[str]] = defaultdict(list)
        for first, profile in self._profiles.items():
            for form in profile.forms:
                self._bearers[form].append(first)
        self._weighed = sorted(self._candidates(), key=lambda found: (-found.weight, found.a, found.b))
        self._of: dict[str, dict[str, Candidate]] = defaultdict(dict)
        for found in self._weighed:
            self._of[found.a][found.b] = self._of[found.b][found.a] = found

    def link(self) -> tuple[list[Candidate], list[Candidate]]:
        """Joins the clusters that it is sure enough of. Returns those pairs, and the ones that are worth a look."""
        linked, suggested, joined = [], [], {first: [first] for first in self._profiles}
        for found in self._by_their_edges():
            one, other = (joined[self._clusters.first(key)] for key in found[:2])
            if found.is_plain and self._clusters.may_join(found.a, found.b):
                self._clusters.join(found.a, found.b)
                joined[self._clusters.first(found.a)] = one + other
                linked.append(found)
            else:
                suggested.append(found)
        asked = {found[:2] for found in suggested}
        for found in self._weighed:
            lead, firsts = found.weight - self._best_excluded(found), list(map(self._clusters.first, found[:2]))
            one, other = (joined[first] for first in firsts)
            if found[:2] in asked or not self._clusters.may_join(found.a, found.b):
                continue
            is_clear = found.is_plain and found.weight >= _LINKED_FROM and lead >= _MARGIN
            others = (pair for pair in product(one, other) if set(pair) != set(found[:2]))
            if is_clear and len(one + other) <= _MOST_NAMES and not any(self._are_two(*pair) for pair in others):
                self._clusters.join(found.a, found.b)
                joined[self._clusters.first(found.a)] = one + other
                linked.append(found)
            elif (
                found.weight >= _SUGGESTED_FROM and lead >= -_SLACK and all(self._profiles[k].homes for k in found[:2])
            ):
                suggested.append(found)
        return linked, [found for found in suggested if self._clusters.may_join(found.a, found.b)]

    def _by_their_edges(self) -> Iterator[Candidate]:
        for short, full, is_plain, reason in self._short_names:
            firsts = sorted((*self._bearers[short], *self._bearers[full]))
            if len(firsts) == 2:  # and not a name that several identifiers bear
                yield Candidate(firsts[0], firsts[1], 1, is_plain, reason)

    def _candidates(self) -> Iterator[Candidate]:
        bearers = self._bearers
        best: dict[tuple[str, str], Likeness] = {}
        for (one, other), likeness in lookalikes(bearers).items():
            for a, b in product(bearers[one][:_MOST_NAMES], bearers[other][:_MOST_NAMES]):
                if a != b and (self._profiles[a].homes or self._profiles[b].homes):
                    pair = min(a, b), max(a, b)
                    best[pair] = max(likeness, best.get(pair, likeness))
        for firsts in bearers.values():  # a bare name, where several identifiers bear it
            best |= {(min(a, firsts[-1]), max(a, firsts[-1])): _SAME_NAME for a in firsts[:-1][:_MOST_NAMES]}
        return filter(None, (self._weigh(*pair, likeness) for pair, likeness in best.items()))

    def _weigh(self, a: str, b: str, likeness: Likeness) -> Candidate | None:
        one, other = self._profiles[a], self._profiles[b]
        is_shared = not one.sources.isdisjoint(other.sources) or _names(one, other) or _names(other, one)
        if (is_shared and not likeness.is_within) or _is_a_common_noun(one) != _is_a_common_noun(other):
            return None
        agreed, differing, is_far = self._compare(one, other)
        if is_shared and (differing or (likeness.score < _IN_ONE_SOURCE_FROM and agreed < 2)):
            return None
        # One disagreement costs nothing, since to find such is why names are joined.
        weight = likeness.score + _FOR_AGREEING * min(agreed, 2) + _FOR_DIFFERING * max(differing - 1, 0)
        is_borne_out = agreed >= 2 and agreed > differing
        facts = [f"they agree on {count(agreed, 'predicate')}"] * bool(agreed)
        facts += [f"they differ on {count(differing, 'predicate')}"] * bool(differing)
        # Beside a thing, a graph has nodes for its parts and events. `short_names` tells those from its other names.
        is_within = likeness.is_within and not (likeness.how == PART and one.is_described and other.is_described)
        is_plain = not is_far and (is_borne_out or (is_within and not is_shared))
        return Candidate(a, b, weight + _FOR_FAR_APART * is_far, is_plain, "; ".join([likeness.how, *facts]))

    def _compare(self, one: Profile, other: Profile) -> tuple[int, int, bool]:
        """On how many predicates they agree and differ, and whether a date of one is far from the other's."""
        ours, theirs = one.facts, other.facts
        agreed, differing, is_far = 0, 0, False
        for predicate in ours.keys() & theirs.keys():
            these, those = readings(ours[predicate], self._style), readings(theirs[predicate], self._style)
            if shared := next(agreeing(these, those), None):
                value = ours[predicate][these.index(shared)][1].value
                agreed += shared.kind == "date" or self._holders[predicate, fold(value)] <= _COMMON
            elif ours[predicate][0][0].is_one_valued:
                differing += 1
                is_far = is_far or all(are_far_apart(*pair) for pair in product(these, those))
        return agreed, differing, is_far

    def _best_excluded(self, found: Candidate) -> float:
        """The weight of the best other pair that cannot hold beside it. Three spellings of one name can."""
        rivals = (
            rival.weight
            for own, partner in ((found.a, found.b), (found.b, found.a))
            for third, rival in self._of[own].items()
            if third != partner and (self._are_two(third, partner) or not self._are_alike(third, partner))
        )
        return max(rivals, default=0)

    def _are_alike(self, a: str, b: str) -> bool:
        return b in self._of[a] and self._of[a][b].is_plain

    def _are_two(self, a: str, b: str) -> bool:
        one, other = self._profiles[a], self._profiles[b]
        are_numbered = any(numbered_apart(*forms) for forms in product(one.forms, other.forms))
        return are_numbered or not (one.sources.isdisjoint(other.sources) or self._are_alike(a, b))


def _names(subject: Profile, other: Profile) -> bool:
    """Whether a claim has one as its subject and the other as its object. Its source, named or not, uses both."""
    values = (given for dossier in subject.homes.values() for given in dossier.values)
    return any(given.entity and given.entity.name in other.spellings for given in values)


def _is_a_common_noun(profile: Profile) -> bool:
    return all(name.islower() for name in profile.spellings)
