from pathlib import Path

import pytest

from tests.support.backends import on_both
from tests.support.helpers import death, write_claims


def offered(debate, *claims):
    summary = debate("run", write_claims(claims), "--json").json
    return [{offer["name"], *offer["aliases"]} for offer in summary["alias_suggestions"]]


@pytest.mark.parametrize(
    "names",
    [
        ("Antonius Pius", "Antoninus Pius"),
        ("Constantine I The Great", "Constantine the Great"),
        ("Zoë Karbonopsina", "Karbonopsina, Zoe"),
        ("Otto", "Otto I"),
    ],
)
def test_close_names_are_offered_even_where_they_disagree(debate, names):
    assert offered(debate, death("161", "Almanac", subject=names[0]), death("160", "Primer", subject=names[1])) == [
        set(names)
    ]
    assert len({position["topic"] for position in debate("export").rows}) == 2


@pytest.mark.parametrize(
    "names", [("Julian", "Julianus"), ("Cicero", "Marcus Tullius Cicero"), ("T. Mommsen", "Theodor Mommsen")]
)
@pytest.mark.parametrize(
    ("year", "source", "is_offered"), [("363", "B", True), ("193", "B", False), ("363", "A", False)]
)
def test_looser_names_need_sources_that_differ_and_values_that_agree(debate, names, year, source, is_offered):
    found = offered(debate, death("26 June 363", "A", subject=names[0]), death(year, source, subject=names[1]))
    assert bool(found) == is_offered


@pytest.mark.parametrize(
    "names",
    [
        ("Gordian II", "Gordian III"),
        ("CIL VI 1284", "CIL VI 1285"),
        ("9780000000002", "9780000000019"),
        ("秦始皇", "汉武帝"),
        ("Pliny the Elder", "Pliny the Younger"),
        ("Vitamin A", "Vitamin B"),
        ("C++", "C#"),
    ],
)
def test_distinct_subjects_are_not_offered(debate, names):
    assert offered(debate, death("238", "Almanac", subject=names[0]), death("238", "Primer", subject=names[1])) == []


@on_both
def test_a_source_that_tells_two_names_apart_is_believed(debate):
    routes = [("Rome to Ostia", "3 h"), ("Ostia to Rome", "5 h")]
    claims = [{"subject": name, "predicate": "by river", "object": time, "source": "Guide"} for name, time in routes]
    assert offered(debate, *claims) == []


def test_a_bare_name_does_not_join_two_that_are_numbered(debate):
    claims = [death("238", name, subject=name) for name in ("Gordian", "Gordian I", "Gordian II")]
    assert offered(debate, *claims) == [{"Gordian", "Gordian I"}]


def test_the_plainest_name_comes_first(debate):
    claims = [death("249", f"Book {name}", subject=name) for name in ("Philip", "Philip I", "Philip I (the Arab)")]
    assert [offer["name"] for offer in debate("run", write_claims(claims), "--json").json["alias_suggestions"]] == [
        "Philip I"
    ]


def test_the_lines_of_the_summary_can_be_pasted(debate):
    Path("debate.toml").write_text('[aliases]\n"Antonius Pius" = ["Q1429"]')
    debate("run", write_claims([death("161", "Almanac", subject="Q1429")]))
    lines = debate("run", write_claims([death("160", "Primer", subject="Antoninus Pius")])).out.splitlines()
    Path("debate.toml").write_text("\n".join(lines[lines.index("  [aliases]") :][:2]))
    assert debate("run", "claims.jsonl", "--json").json["alias_suggestions"] == []
    assert [position["status"] for position in debate("export").rows] == ["contested", "contested"]


def test_the_emperors(debate, data):
    offers = debate("init", data / "emperors/claims.csv", "--json").json["alias_suggestions"]
    groups = [{offer["name"], *offer["aliases"]} for offer in offers]
    assert {"Antonius Pius", "Antoninus Pius"} in groups
    assert {"Constantine I", "Constantine I The Great", "Constantine the Great"} in groups
    assert {"Gordian I", "Gordian II", "Constantine II", "Valens", "Valerian"}.isdisjoint(set().union(*groups))
