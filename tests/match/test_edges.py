"""An edge with a description and no predicate is a sentence about its two ends."""

from tests.support.graphs import edge
from tests.support.helpers import decide


def test_the_same_words_are_a_duplicate_only_between_the_same_ends():
    said = "They worked together."
    first, again, other = decide(edge("Ann", "Bo", said), edge("ANN", "bo", said), edge("Ann", "Cy", said))
    assert first.position == again.position != other.position


def test_two_descriptions_of_a_thing_are_no_rivals():
    results = decide(edge("Ann", "Bo", "Ann is Bo's aunt."), edge("Ann", "Cy", "Ann is Cy's tenant."))
    assert [(result.decision, result.debate) for result in results] == [("accept", None)] * 2


def test_edges_agree_in_either_direction_and_conflict_across_their_ends(text_models):
    forth, back, beside, lyon, vienna = decide(
        edge("Ada Frost", "John Webb", "Ada Frost hired John Webb."),
        edge("John Webb", "Ada Frost", "John Webb was hired by Ada Frost."),
        edge("Ada Frost", "Mill", "Ada Frost hired John Webb."),
        edge("John Webb", "Lyon", "John Webb was born in Lyon."),
        edge("Vienna", "John Webb", "John Webb was born in Vienna."),
    )
    assert forth.position == back.position != beside.position
    assert [result.status for result in (forth, lyon, vienna)] == ["provisional", "contested", "contested"]
