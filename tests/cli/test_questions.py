"""Questions as people ask them, put to `debate show` and to the agents' tool."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Orchestrator
from tests.support.backends import on_both

FACTS = [
    ("Galba", "killed by", "Camurius"),
    ("Galba", "date of death", "15 January 69"),
    ("Galba", "place of death", "Rome"),
    ("Galba", "age at death", "72"),
    ("Galba", "spouse", "Aemilia Lepida"),
    ("Otho", "date of birth", "AD 32"),
    ("Gordian I", "date of death", "AD 238"),
    ("Gordian III", "date of death", "AD 244"),
    ("Constantine", "date of death", "AD 337"),
    ("Constantine II", "date of death", "AD 340"),
    ("Germinal", "author", "Émile Zola"),
    ("Émile Zola", "birthPlace", "Paris"),
    ("Syria", "governor", "Gabinius"),
]
ANSWERS = {
    "Who killed Galba?": ["Camurius"],
    "who murdered galba": ["Camurius"],
    "WHO KILLED GALBA?": ["Camurius"],
    "Can I ask who killed “Galba”?": ["Camurius"],
    "Who was Servius Sulpicius’s killer?": ["Camurius"],
    "When was Galba killed?": ["15 January 69"],
    "In what year did Galba die?": ["15 January 69"],
    "Where did Galba die?": ["Rome"],
    "How old was Galba when he died?": ["72"],
    "Whom did Galba marry?": ["Aemilia Lepida"],
    "When did Gordian I die?": ["AD 238"],
    "When did Constantine die?": ["AD 337"],
    "Who wrote Germinal?": ["Émile Zola"],
    "Where was Emile Zola born?": ["Paris"],
    "Who governed Syria?": ["Gabinius"],
    "Who was Otho?": ["AD 32"],
    "Did Nero start the fire?": ["Nero started the great fire"],
}


@pytest.fixture
def look_up():
    with Orchestrator(config={"aliases": {"Galba": ["Servius Sulpicius"]}}) as opened:
        triples = [dict(zip(("subject", "predicate", "object"), fact, strict=True)) for fact in FACTS]
        opened.submit_many([*triples, {"text": "Nero started the great fire"}])
        tool = opened.as_tools()[1]
        yield lambda query: json.loads(tool.invoke({"query": query}))


def answers(topics):
    return [position.get("label") or position["text"] for topic in topics for position in topic["positions"]]


@on_both
def test_a_question_finds_its_topic(debate, look_up):
    shown = {question: debate("show", question, "--json") for question in ANSWERS}
    assert {question: (answers(found.json["topics"]), found.err) for question, found in shown.items()} == {
        question: (answer, "") for question, answer in ANSWERS.items()
    }
    assert {question: answers(look_up(question)["topics"]) for question in ANSWERS} == ANSWERS


def test_a_question_that_is_not_answered_gets_the_nearest_topics_and_never_another_subject(debate, look_up):
    for question in ("Who killed Otho?", "Where was Otho born?"):
        shown = debate("show", question, "--json")
        assert (answers(shown.json["topics"]), "these are the nearest" in shown.err) == (["AD 32"], True)
        assert "may be on something else" in look_up(question)["note"]
    for question in ("Who killed Hannibal?", "who killed hannibal", "Who?"):
        assert (debate("show", question).status, look_up(question)["total"]) == (2, 0)
    assert 'did you mean "Constantine' in debate("show", "When did Constantnie die?").err


def test_any_text_can_be_asked(look_up):
    @settings(max_examples=60)
    @given(
        st.lists(
            st.sampled_from(["Who", "I", "Galba's", "?", "%", "'", "the", "die"]) | st.text(max_size=4), max_size=50
        )
    )
    def check(parts):
        assert {"topics", "error"} & look_up(" ".join(parts)).keys()

    check()
