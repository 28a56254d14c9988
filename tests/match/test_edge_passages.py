"""A description sums up its chunk, so it is held only for what code can name."""

from tests.support.graphs import CHUNKS, edge
from tests.support.helpers import decide

FROM_THE_CHUNK = {"agent": "extractor", "source": {"name": "parish.txt", "passage": CHUNKS[0]}}


def test_only_a_missing_end_or_figure_holds_an_edge(text_models):
    stated, summed_up, long, stranger, misdated = decide(
        edge("ADA FROST", "MILL", "Ada Frost bought the mill in 1871.", **FROM_THE_CHUNK),
        edge("JOHN WEBB", "MILL", "Webb's diligence reflects the growing ambitions of the mill.", **FROM_THE_CHUNK),
        edge("FROST", "WEBB", "Frost trusted Webb with much of the business. " * 20, **FROM_THE_CHUNK),
        edge("ADA FROST", "MR. LOCKE", "Ada Frost hired Mr. Locke.", **FROM_THE_CHUNK),
        edge("ELM WEIR", "MILL", "The mill at Elm Weir had 40 workers.", **FROM_THE_CHUNK),
    )
    assert (stated.status, stated.passages) == ("provisional", ["supports"])
    assert [(each.status, each.passages) for each in (summed_up, long)] == [("provisional", ["unclear"])] * 2
    assert (stranger.status, misdated.status) == ("held", "held")
    assert '"MR. LOCKE"' in stranger.reason
    assert '"40"' in misdated.reason


def test_a_missing_end_is_found_without_the_models():
    [result] = decide(edge("ADA FROST", "LOCKE", "Ada Frost hired Locke.", **FROM_THE_CHUNK))
    assert result.status == "held"
