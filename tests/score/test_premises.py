"""Markers over a graph of premises."""

from hypothesis import given
from hypothesis import strategies as st

from orchestrator.score.premises import Footing, follow_premises

KEYS = st.sampled_from("abcdefg")
RARELY = st.sampled_from([False, False, False, True])
FOOTINGS = st.builds(Footing, st.sampled_from("VVS~"), st.just(""), st.lists(KEYS, max_size=2), RARELY, RARELY)


def test_a_demotion_travels_down_a_long_chain_as_far_as_an_override():
    nodes = {str(n): Footing("S", "", (str(n - 1),), overridden=n == 9_000) for n in range(10_000, 0, -1)}
    marked = follow_premises(nodes | {"0": Footing("V", "", pushed_out=True)}, "step {}".format)
    assert [marked[key].marker for key in ("0", "1", "8999", "9000", "10000")] == ["V", "~", "~", "S", "S"]
    assert marked["1"].reason == "it rests on step 0, which was pushed out"


def test_each_node_is_told_its_own_fault():
    rests_on = {"a": "a", "b": "c", "c": "b"}
    nodes = {key: Footing("S", "", (premise,)) for key, premise in rests_on.items()}
    marked = follow_premises(nodes | {"d": Footing("~", "a guess", ("a",))})
    assert [marked[key].reason.rpartition(": ")[2] for key in "abd"] == [
        "it rests on itself",
        "c leads back to it",
        "a guess",
    ]


@given(st.dictionaries(KEYS, FOOTINGS))
def test_markers_and_faults_match_their_definition_in_any_order(nodes):
    def below(key):
        found = [] if nodes[key].overridden else list(nodes[key].premises)
        for premise in found:
            if premise in nodes and not nodes[premise].overridden:
                found += set(nodes[premise].premises) - set(found)
        return found

    def is_faulty(key):
        return not nodes[key].overridden and (key in below(key) or not set(nodes[key].premises) <= set(nodes))

    marked = follow_premises(nodes)
    assert marked == follow_premises(dict(reversed(nodes.items())))
    for key, node in nodes.items():
        weak = any(p not in nodes or is_faulty(p) or nodes[p].marker == "~" or nodes[p].pushed_out for p in below(key))
        assert (marked[key].marker, marked[key].faulty) == ("~" if weak else node.marker, is_faulty(key))
