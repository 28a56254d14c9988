"""The review queue, through the command."""

import random
import re

from orchestrator import Orchestrator
from tests.support.helpers import EXAMPLE, ROOT, cited, close_calls, death, write_claims


def tie(subject, one="Almanac", other="Primer", predicate="date of death"):
    return [
        death(value, cited(name, "tertiary"), subject=subject, predicate=predicate, id=f"{subject} {value}")
        for value, name in (("44 BCE", one), ("40 BCE", other))
    ]


def contradicted(subject, tier="primary", **fields):
    return death("49 BCE", cited("Lives", tier, passage=f"{subject} was killed in 44 BC."), subject=subject, **fields)


def slipped(subject):
    values = {"14 BCE": "Fasti", "14 CE": "Annals"}
    return [death(value, cited(name, "tertiary"), subject=subject) for value, name in values.items()]


def reviewed(debate, claims, ledger="ledger.db"):
    debate("run", write_claims(claims), "--ledger", ledger)
    return debate("review", "--json", "--ledger", ledger).json


def subjects(items):
    return [item["question"].partition(":")[0] for item in items]


def test_a_doubt_on_the_leading_answer_comes_before_the_same_doubt_on_a_loser(debate):
    claims = [
        *tie("Antony"),
        contradicted("Brutus", "tertiary"),
        death("44 BCE", cited("Dio"), subject="Brutus"),
        *slipped("Cicero"),
        contradicted("Drusus"),
        death("70 BCE", cited("Hunch", "speculation"), subject="Fabius"),
    ]
    items = reviewed(debate, claims)["items"]
    found = [(name, item["kind"], item["touches_leader"]) for name, item in zip(subjects(items), items, strict=True)]
    assert found == [
        ("Drusus", "passage", True),
        ("Cicero", "slip", True),
        ("Antony", "tie", True),
        ("Brutus", "passage", False),
        ("Fabius", "held", False),
    ]
    assert [item["rank"] for item in items] == [1, 2, 3, 4, 5]
    assert all(item["reason"] in [concern["text"] for concern in item["concerns"]] for item in items)


def test_many_like_ties_are_one_row_and_bury_nothing(debate):
    conclusion = {"text": "The war had ended by then", "premises": ["Zeno 44 BCE"], "reasoning": "He led it."}
    queue = reviewed(debate, [*close_calls(40), *tie("Zeno"), conclusion, *slipped("Cicero")])
    [group] = queue["groups"]
    assert (group["count"], group["likeness"]) == (40, 'on "date of death", Almanac against Primer')
    assert subjects(item for item in queue["items"] if not item["group"]) == ["Zeno", "Cicero"]
    assert queue["items"][0]["reason"].endswith("It is a premise of 1 conclusion.")

    text = debate("review").out
    assert "Needs a look: 42 topics" in text
    assert len(text.splitlines()) < 20
    assert debate("review", "--all").out.count("Person ") == 40
    listed = debate("review", "--group", group["id"][:10]).out
    assert (listed.count("Person "), "Zeno" in listed) == (40, False)
    refused = debate("review", "--group", "g-none")
    assert (refused.status, "is no group" in refused.err) == (2, True)


def test_ties_between_many_sources_make_few_rows_in_any_order_of_arrival(debate):
    claims = [claim for n in range(60) for claim in tie(f"Person {n}", f"Almanac {n // 4}", f"Primer {n // 4}")]
    queue = reviewed(debate, claims)
    assert sorted(group["count"] for group in queue["groups"]) == [4, 4, 4, 4, 4, 40]
    random.Random(1).shuffle(claims)
    assert reviewed(debate, claims, "shuffled.db") == queue


def test_the_queue_follows_the_ledger(debate):
    assert subjects(reviewed(debate, [*tie("Antony"), *tie("Brutus")])["items"]) == ["Antony", "Brutus"]
    with Orchestrator() as opened:
        opened.submit_many([death("44 BCE", cited("Dio"), subject="Antony"), *slipped("Brutus")])
    [item] = debate("review", "--json").json["items"]
    assert (subjects([item]), item["kind"], item["claims"]) == (["Brutus"], "slip", 4)


def test_the_queue_that_the_manual_shows_is_real(debate, text_models):
    shown = re.search(r"\$ debate review\n(.*?)```", (ROOT / "docs/review.md").read_text(encoding="utf-8"), re.DOTALL)[
        1
    ]
    debate("run", *EXAMPLE)
    assert debate("review").out.startswith(shown)
