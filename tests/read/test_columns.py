"""Nothing in a file is passed over in silence: columns, marks for no value, and a confidence that cannot be read."""

import json
from pathlib import Path

import pytest

from orchestrator import Orchestrator
from tests.support.uploading import text_of, upload

TRIPLE = {"subject": "Numa", "predicate": "home", "object": "Cures"}
CITED = {"author": "Aulus", "year": 20, "locator": "7", "passage": "Of Cures"}


@pytest.mark.parametrize(
    ("columns", "claim", "unused"),
    [
        ({"Citation": "Annals"}, {"sources": ["Annals"]}, []),
        ({"References": "Annals; Lives"}, {"sources": ["Annals", "Lives"]}, []),
        ({"Source 1": "Annals", "Source 2": "Lives"}, {"sources": ["Annals", "Lives"]}, []),
        ({"Author": "Aulus", "Year": "20", "Page": "7", "Quote": "Of Cures"}, {"sources": [CITED]}, []),
        ({"source": "Annals", "Reference": "B7"}, {"source": "Annals", "Reference": "B7"}, ["Reference"]),
        ({"Year": "700", "Date": "May"}, {"Year": "700", "Date": "May"}, ["Year", "Date"]),
        ({"Title": "King"}, {"Title": "King"}, ["Title"]),
        ({"sources": "Annals; Lives", "Page": "7"}, {"sources": ["Annals", "Lives"], "Page": "7"}, []),
    ],
)
def test_familiar_names_are_read_and_the_others_listed(debate, orchestrator, columns, claim, unused):
    orchestrator.submit(TRIPLE | claim)
    row = TRIPLE | columns
    Path("claims.csv").write_text(f"{','.join(row)}\n{','.join(row.values())}")
    Path("claims.json").write_text(json.dumps(row))
    summary = debate("run", "claims.csv", "claims.json", "--json").json
    assert (summary["claims"], summary["new_claims"], summary["unused_columns"]) == (2, 0, unused)


def test_a_text_column_hides_no_triple_and_a_nested_key_is_no_author(debate):
    Path("claims.csv").write_text("Person,Property,Value,Text\nNuma,home,Cures,As the elders tell")
    Path("claims.json").write_text(json.dumps(TRIPLE | {"author": {"id": 4}}))
    assert debate("run", "claims.csv", "claims.json").status == 0
    [position] = debate("export").rows
    assert (position["object"], len(position["claims"])) == ("Cures", 2)


def test_the_summary_and_the_upload_report_say_what_was_passed_over(debate, serve):
    rows = "".join(f"Numa,home,{value},Annals,B7,x,\n" for value in ("Cures", "?", "[s.l.]", "?", ""))
    Path("claims.csv").write_text(content := f"subject,predicate,object,Citation,Shelf,Seen,\n{rows}")
    Path("debate.toml").write_text('[columns]\nSeen = "meta"')
    for said in (debate("run", "claims.csv").out, text_of(upload(serve("web.db", config="debate.toml"), content))):
        assert 'Skipped as no value: "?" (2), "[s.l.]" (1) and empty (1).' in said
        assert '"Citation" as source' in said
        assert 'not used, and only kept under meta: "Shelf".' in said
    assert debate("run", "claims.csv", "--json").json["skipped_values"] == {"?": 2, "[s.l.]": 1, "": 1}


def test_a_mark_is_skipped_unless_the_predicate_shows_it_to_be_a_value():
    marks = (
        "[S.l.]|s.n.|[n.d.]|n.p.|o.J.|N.N.|[publisher not identified]|Date unknown|Unknown artist|not stated|undated"
        "|None given|unbekannt|不詳|NA|NaN|<NA>|(blank)|#N/A|\\N|NULL|Null|—|…|??/??/????|0000-00-00|Unknown."
    )
    values = "Parts Unknown|Unknown Pleasures|none|missing|Blank|Nan|Na|ND|S.A.|O.J.|0|No|Not guilty|No Man's Land"
    shown = [("surname", "Null"), ("sponsor", "Null"), ("Rh factor", "-"), ("country_code", "NA")]
    skipped = [*(("note", mark) for mark in marks.split("|")), ("surname", "-"), ("surname", "NULL"), ("rh", "?")]
    pairs = [*skipped, *shown, *(("note", value) for value in values.split("|"))]
    with Orchestrator("ledger.db", config={"predicates": {"sponsor": {"kind": "name"}}}) as orchestrator:
        results = orchestrator.submit_many([TRIPLE | {"predicate": name, "object": value} for name, value in pairs])
    assert [pair for pair, result in zip(pairs, results, strict=True) if result.decision == "skipped"] == skipped


def test_a_bad_confidence_voids_only_a_row_that_needs_it(debate):
    Path("debate.toml").write_text('[sources]\nAnnals = { tier = "primary" }')
    rows = ["Lives,primary,#DIV/0!", "Annals,,high", "Lives,,#DIV/0!", "Lives,best,7"]
    Path("claims.csv").write_text(
        "id,subject,predicate,object,source,tier,confidence\n"
        + "".join(f"c{number},King {number},home,Cures,{row}\n" for number, row in enumerate(rows))
    )
    summary = debate("run", "claims.csv", "--json").json
    assert (summary["claims"], [error["line"] for error in summary["errors"]]) == (2, [4, 5])
    assert debate("show", "c0", "--json").json["submitted"]["meta"] == {"confidence": "#DIV/0!"}
