import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.books import write_part
from tests.support.helpers import write_claims

KINGS = (
    "Notes on the kings;;;\n\n"
    "Thing;Aspect;Value;Reference;Quality;Quote;Author;Title;Year;Shelf\n"
    "Numa;reign start;715 BC;Annals;Primary;Numa began to reign in 715 BC.;Aulus;Annals;20;B7\n"
    "Numa;reign start;716 BC;Primer;Tertiary;;;;;\n"
)


def drafted(debate, *files):
    finished = debate("init", *files, "--output", "-")
    assert finished.status == 0, finished.err
    return tomllib.loads(finished.out)


def triples(predicate, *rows):
    return [{"subject": who, "predicate": predicate, "object": what, "source": source} for who, what, source in rows]


def test_a_spreadsheet_with_its_own_names_runs_after_init(debate):
    Path("kings.csv").write_text(KINGS)
    refused = debate("run", "kings.csv")
    assert (refused.status, "debate init" in refused.err) == (2, True)
    assert debate("init", "kings.csv").out == Path("debate.toml").read_text(encoding="utf-8")
    assert debate("run", "kings.csv").status == 0
    [leader] = debate("export", "--leading").rows
    [cited] = leader["sources"][0]["citations"]
    assert (leader["object"], leader["marker"], cited["tier"], cited["year"]) == ("715 BC", "[V]", "primary", 20)


def test_a_table_with_a_column_for_each_predicate_runs_after_init(debate):
    Path("kings.csv").write_text(
        "id;King;Born;Crowned;Home;Source;Notes\n1;Numa;753 BC;715 BC;Cures;Annals;check\n"
        "2;Numa;750 BC;;Cures, Sabina;Primer, p. 3;\n"
    )
    debate("init", "kings.csv")
    summary = debate("run", "kings.csv", "--json").json
    assert (summary["claims"], summary["skipped"], summary["contested_topics"]) == (5, 1, 1)
    claim = debate("show", "1/Born", "--json").json["submitted"]
    assert (claim["subject"], claim["predicate"], claim["object"]) == ("Numa", "date of birth", "753 BC")
    assert (claim["sources"], claim["meta"]) == ([{"name": "Annals"}], {"Notes": "check"})


def test_columns_of_a_predicate_add_to_the_row_s_own_claim(debate):
    Path("debate.toml").write_text('[columns]\n"Wife 1" = "predicate.wife"\n"Wife 2" = "predicate.wife"')
    Path("kings.csv").write_text("subject,predicate,object,Wife 1,Wife 2\nNuma,home,Cures,Tatia,Lucretia")
    assert debate("run", "kings.csv").status == 0
    said = {(position["predicate"], position["object"]) for position in debate("export").rows}
    assert said == {("home", "Cures"), ("wife", "Tatia"), ("wife", "Lucretia")}


def test_sources_with_no_tier_are_listed_to_be_given_one(debate):
    claims = write_claims(triples("home", ("Numa", "Cures", "Livy 1.18"), ("Ancus", "Rome", "Livy 1.32")))
    assert "`debate init` drafts" in debate("run", claims).err
    draft = debate("init", claims).out
    assert '# "Livy 1.18" = { tier = "" }  # 2 claims' in draft
    Path("debate.toml").write_text(
        draft.replace('# "Livy 1.18" = { tier = ""', '"Livy" = { tier = "primary", year = 9')
    )
    assert drafted(debate, claims)["sources"] == {"Livy": {"tier": "primary", "year": 9}}
    debate("run", claims)
    assert [position["score"] for position in debate("export").rows] == [0.925, 0.925]


def test_nothing_is_overwritten(debate):
    Path("kings.csv").write_text(KINGS)
    Path("debate.toml").write_text(mine := '[columns]\nShelf = "source.locator"\n')
    finished = debate("init", "kings.csv", "--json")
    assert (finished.json["written"], finished.json["config"]["columns"]["Shelf"]) == (None, "source.locator")
    assert debate("init", "kings.csv", "--output", "debate.toml").status == 2
    assert Path("debate.toml").read_text() == mine
    assert not Path("ledger.db").exists()


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (
            "A,B,C\nNuma,wife,Tatia\nRomulus,wife,Hersilia",
            {"A": "subject", "B": "predicate", "C": "object"},
        ),
        ("Statement\tCertainty\nRome burned\t85%", {"Statement": "text", "Certainty": "confidence"}),
        ("Claim text,Cited in\nRome burned,Annals", {"Claim text": "text", "Cited in": "source"}),
        ("Statement\nRome burned, they say\nNero sang", {"Statement": "text"}),
        ('{"entity": "Numa", "relation": "wife", "object": "Tatia"}', {"entity": "subject", "relation": "predicate"}),
        ("A,B,C\nRome burned for six whole days in July,4,12", {"A": "text"}),
        (
            "Who,B,Value,Box,Folder\nNuma,wife,Tatia,4,12\nRomulus,wife,Hersilia,4,13",
            {"Who": "subject", "B": "predicate", "Value": "object"},
        ),
        ("subject,predicate,object,Year,To\nNuma,wife,Tatia,700 BC,Aulus", None),
    ],
)
def test_columns_are_told_by_name_place_or_content(debate, content, columns):
    Path("data.txt").write_text(content)
    assert drafted(debate, "data.txt").get("columns") == columns


@pytest.mark.parametrize("content", ["Name,Born\nNero,37\nOtho,32", "Nero,born,Antium\nOtho,born,Ferentium"])
def test_a_table_of_another_shape_is_not_guessed_at(debate, content):
    Path("data.csv").write_text(content)
    refused = debate("init", "data.csv")
    assert (refused.status, "[columns]" in refused.err, Path("debate.toml").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("predicate", "values", "kind"),
    [
        ("triumph", ["46 BC", "03/04/1920", "117"], "date"),
        ("year built", ["1066", "1215"], "date"),
        ("gate code", ["00501", "10115"], "id"),
        ("painter", ["Ann Lee", "Ray, Bo"], "name"),
        ("authors", ["Ann Lee; Bo Ray", "Cy Fox"], "names"),
        # These are read rightly with no setting.
        ("founded", ["1066", "1215"], None),
        ("height", ["183 cm", "1.7 m"], None),
        ("departure", ["9:05 pm", "14:30"], None),
        ("note", ["46 BC", "Rome"], None),
    ],
)
def test_kinds(debate, predicate, values, kind):
    claims = triples(predicate, *((f"Thing {number}", value, "Primer") for number, value in enumerate(values)))
    assert drafted(debate, write_claims(claims)).get("predicates", {}).get(predicate, {}).get("kind") == kind


def test_one_value_is_drafted_only_on_evidence(debate):
    claims = [
        *triples("father", ("Titus", "Vespasian", "A"), ("Titus", "Vespasian", "B")),
        *triples("chief town", ("Gaul", "Lyon", "A"), ("Gaul", "Lyon", "B"), ("Gaul", "Trier", "C")),
        *triples("office", ("Cato", "consul", "A"), ("Cato", "censor", "A"), ("Cato", "consul", "B")),
        *triples("friend", ("Cato", "Flaccus", "A"), ("Cato", "Ennius", "B")),
        *triples("exile", ("Ovid", "AD 8", "A"), ("Seneca", "AD 41", "A")),
    ]
    found = {name: said.get("values") for name, said in drafted(debate, write_claims(claims))["predicates"].items()}
    assert found == {"chief town": "one", "friend": None}


@pytest.mark.parametrize(
    ("values", "formats"),
    [
        (["03/04/1920", "23/04/1920"], {"dates": "day-first"}),
        (["3.4.1920", "4.23.1920"], {"dates": "month-first"}),
        (["03/04/1920", "23/04/1920", "04/23/1920"], {}),
        (["03/04/1920"], {}),
        (["1,834", "1,7 m"], {"decimal": ","}),
        (["1.834", "1,200,500"], {"decimal": "."}),
        (["1.83", "1920-04-03"], None),
    ],
)
def test_formats(debate, values, formats):
    claims = triples("fact", *((f"Thing {number}", value, "Primer") for number, value in enumerate(values)))
    assert drafted(debate, write_claims(claims)).get("formats") == formats


AWKWARD = st.text("ab1 \"'\\\n\r\t#[]=.é\x1b\x7f\x85\u2028\u202e\u200b😀", min_size=1, max_size=8)


@settings(max_examples=25)
@given(name=AWKWARD, predicates=st.lists(AWKWARD, min_size=1, max_size=3), value=AWKWARD, column=AWKWARD)
def test_any_text_gives_a_draft_that_loads(debate, name, predicates, value, column):
    claims = [
        {"subject": f"{name} {spelling}", "predicate": f"p{predicate}", "object": f"v{value}", column: 1}
        | {"source": spelling}
        for predicate in predicates
        for spelling in ("Geta", "Publius Septimius Geta")
    ]
    draft = debate("init", write_claims(claims), "--output", "-", "--json").json
    Path("draft.toml").write_text(draft["toml"].replace('\n# "', '\n"'), encoding="utf-8")
    assert debate("init", "claims.jsonl", "--config", "draft.toml", "--output", "-").status == 0
    assert len(tomllib.loads(Path("draft.toml").read_text(encoding="utf-8")).get("aliases", {})) == len(
        draft["alias_suggestions"]
    )
    assert not draft["config"].get("aliases")


def test_the_real_data(debate, data):
    by_hand = tomllib.loads((data / "books/debate.toml").read_text())
    write_part(data / "books/claims.csv", lambda isbn: isbn.endswith("1"))
    assert drafted(debate, "part.csv")["predicates"] == by_hand["predicates"]
    assert "predicates" not in drafted(debate, data / "emperors/claims.csv")
    assert len(debate("init", data / "openie/claims.jsonl", "--output", "-").out.splitlines()) < 120
