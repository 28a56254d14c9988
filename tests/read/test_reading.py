import io
import json
import sys
from pathlib import Path

import pytest

from orchestrator import Claim, ClaimError

CLAIMS = [
    {
        "subject": "Zoë",
        "predicate": "date of death",
        "object": "1050",
        "source": "Psellos, Chronographia",
        "confidence": 0.85,
    },
    {
        "subject": "Nero",
        "predicate": "motto",
        "object": 'He said "no"\nand left',
        "modifiers": ["weak_consensus", "primary_ambiguous"],
    },
]
TABLE = (
    "subject,predicate,object,source,confidence,modifiers\n"
    'Zoë,date of death,1050,"Psellos, Chronographia",0.85,\n'
    'Nero,motto,"He said ""no""\nand left",,,weak_consensus; primary_ambiguous\n'
)
SEMICOLONS = (
    "Claims of 2026;;;;;\r\n\r\n Subject ;PREDICATE;Object;Source;Confidence;Modifiers\r\n"
    "Zoë;date of death;1050;Psellos, Chronographia;0,85;\r\n;;;;;\r\n"
    'Nero;motto;"He said ""no""\nand left";;;"weak_consensus;primary_ambiguous"'
)
LINES = "\n".join(map(json.dumps, CLAIMS))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", TABLE.encode()),
        ("excel.csv", TABLE.encode("utf-8-sig")),
        ("percent.txt", TABLE.replace("0.85", "85%").encode()),
        ("german.csv", SEMICOLONS.encode()),
        ("list.json", json.dumps(CLAIMS, indent=2).encode()),
        ("wrapped.json", json.dumps({"claims": CLAIMS}).encode("utf-8-sig")),
        ("misnamed.json", LINES.encode()),
        ("windows.jsonl", LINES.replace("\n", "\r\n\r\n").encode()),
        ("-", TABLE.encode()),
        ("declared.csv", b"sep=;\r\n" + SEMICOLONS.encode()),
        ("padded.csv", TABLE.replace('ia",', 'ia" , ').encode()),
        ("guarded.csv", TABLE.replace("1050", '="1050"').encode()),
        ("pasted.csv", TABLE.replace("Nero", "Subject,Predicate,Object,Source,Confidence,Modifiers\nNero").encode()),
        ("chat.txt", f"```json\n{json.dumps(CLAIMS)}\n```\n".encode()),
        ("keys.json", json.dumps({"data": [{key.title(): c[key] for key in c} for c in CLAIMS]}).encode()),
        ("jq.json", "\n".join(json.dumps(claim, indent=2) for claim in CLAIMS).encode()),
    ],
)
def test_every_form_of_a_file_gives_the_same_claims(debate, orchestrator, monkeypatch, name, content):
    orchestrator.submit_many(CLAIMS)
    Path(name).write_bytes(content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    summary = debate("run", name, "--json").json
    assert (summary["claims"], summary["new_claims"], summary["invalid"]) == (2, 0, 0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "x",', "not valid JSON at column"),
        ("[1, 2]", "not list"),
        ('{"subject": "Nero", "predicate": "motto"}', "no object"),
        ('{"text": "x", "confidence": 7}', "confidence: should be less than or equal to 1 (got 7)"),
        ('{"text": "x", "confidence": NaN}', "confidence"),
        ('{"text": "x", "exclusive": "perhaps"}', "exclusive"),
        ('{"text": "x", "sources": [{"title": []}]}', "sources.0.title"),
        ('{"text": "\\ud800"}', "not text"),
        ('{"text": "' + "x" * 1_000_001 + '"}', "over the limit"),
        ('{"text": "x", "meta": ' + "[" * 50 + "]" * 50 + "}", "nested"),
        ("[" * 100_000, "nested"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_and_the_rest_go_through(debate, line, cause):
    Path("claims.jsonl").write_text(f'{{"text": "First"}}\n\n{line}\n{{"text": "Last"}}\n')
    finished = debate("run", "claims.jsonl", "--json")
    assert (finished.status, finished.json["claims"], finished.json["invalid"]) == (3, 2, 1)
    assert "claims.jsonl, line 3: " in finished.err
    assert cause in finished.json["errors"][0]["reason"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b'"Open,primary', "quotation mark"),
        (b"One, two,primary", "3 cells under 2"),
        (b"#REF!,primary", "the error #REF!"),
    ],
)
def test_a_bad_row_swallows_no_other(debate, row, cause):
    Path("claims.csv").write_bytes(
        'text,tier\n"Zoë\nagain",primary\n'.encode() + row + b'\nThird,primary\n"Fourth",primary\n'
    )
    summary = debate("run", "claims.csv", "--json").json
    [error] = summary["errors"]
    assert (summary["claims"], error["line"], cause in error["reason"]) == (3, 4, True)


@pytest.mark.parametrize("first", ["{", "[1, 2]"])
def test_a_bad_first_line_is_only_a_bad_line(debate, first):
    Path("claims.jsonl").write_text(f"{first}\n{LINES}")
    summary = debate("run", "claims.jsonl", "--json").json
    assert (summary["claims"], summary["errors"][0]["line"]) == (2, 1)


def test_an_item_of_a_json_list_is_named_by_its_line(debate):
    Path("claims.json").write_text('[\n {"text": "First"},\n\n {"tier":\n "primary"}\n]')
    assert debate("run", "claims.json", "--json").json["errors"][0]["line"] == 4


def test_a_row_with_no_value_is_skipped_and_no_error(debate):
    rows = "".join(f"Nero,height,{value}\n" for value in ("?", "Not Available", "", "n/a", "0"))
    Path("claims.csv").write_text(f"subject,predicate,object\n{rows}")
    finished = debate("run", "claims.csv", "--json")
    assert (finished.status, finished.json["skipped"], finished.json["claims"]) == (0, 4, 1)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.csv", None, "No such file"),
        ("columns.csv", b"who,what\nNero,fire", "no header"),
        ("broad.csv", b"text" + b",x" * 2000, "limit of 2,000 columns"),
        ("long.csv", b"text" + b"\n" * 5_000_001, "limit of 5,000,000 lines"),
        ("deep.json", b"[" * 100_000, "nested"),
        ("comma.json", b'[{"text": "a"},]', "comma"),
        ("old.xls", b"\xd0\xcf\x11\xe0", "save it as CSV"),
        ("twice.csv", b"text,Text\na,b", "appears twice"),
        ("broken.json", b'[{"text": "a"},\n{"text" "b"}]', "line 2"),
        ("sheet.xlsx", b"PK\x03\x04\x14\x00", "save it as CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_stops_the_run_before_any_work(debate, name, content, message):
    Path("good.jsonl").write_text(LINES)
    if content:
        Path(name).write_bytes(content)
    refused = debate("run", "good.jsonl", name)
    assert (refused.status, refused.out) == (2, "")
    assert name in refused.err
    assert message in refused.err
    assert not Path("ledger.db").exists()


def test_unknown_columns_are_kept_and_near_misses_reported(debate):
    Path("claims.csv").write_text("id,text,teir,shelf\nc1,Rome burned,primary,B7\n")
    finished = debate("run", "claims.csv")
    assert '"teir" is no field and went to meta; did you mean tier?' in finished.err
    assert "shelf" not in finished.err
    assert debate("show", "c1", "--json").json["submitted"]["meta"] == {"teir": "primary", "shelf": "B7"}


@pytest.mark.parametrize(
    ("content", "claim"),
    [
        ("text\nRome burned, then fell", {"text": "Rome burned, then fell"}),
        ("Text;;\nRome burned;;", {"text": "Rome burned"}),
        ('text\ttier\n"Veni" is short\tprimary', {"text": '"Veni" is short', "tier": "primary"}),
        ("text;validFrom;Exclusive;confidence\nRome burned;64;WAHR;NA", {"valid_from": "64", "exclusive": True}),
        ('{"Text": "Rome burned", "Sources": [{"Title": "Annals"}]}', {"sources": [{"title": "Annals"}]}),
    ],
)
def test_loose_ways_to_write_a_row(debate, orchestrator, content, claim):
    orchestrator.submit({"text": "Rome burned", **claim})
    Path("claims.txt").write_text(content)
    summary = debate("run", "claims.txt", "--json").json
    assert (summary["claims"], summary["new_claims"]) == (1, 0)


def test_columns_are_mapped_to_fields_and_to_the_parts_of_a_source(debate, orchestrator):
    sources = [{"name": "Annals", "passage": "It burned"}]
    orchestrator.submit_many([{"text": "Rome burned", "sources": sources}, {"text": "Rome fell", "sources": "A;B"}])
    Path("debate.toml").write_text(
        '[columns]\n"the claim" = "text"\nRef1 = "source"\nRef2 = "source"\nQuote = "source.passage"'
    )
    Path("claims.csv").write_text(
        "The_Claim,Ref 1,Ref 2,QUOTE\nRome burned,Annals,,It burned\nRome fell,A,B,\nRome rose,A,B,Up"
    )
    Path("claims.json").write_text('{"The Claim": "Rome burned", "ref1": "Annals", "quote": "It burned"}')
    summary = debate("run", "claims.csv", "claims.json", "--json").json
    assert (summary["claims"], summary["new_claims"]) == (3, 0)
    assert "names 2 sources" in summary["errors"][0]["reason"]


@pytest.mark.parametrize(
    ("setting", "status", "message"),
    [
        ('Says = "txet"', 2, "the nearest is text"),
        ('Says = "passage"', 2, "the nearest is source.passage"),
        ('Says = "text"', 2, '"Says" and "text" both hold text'),
        ('Says = "text"\ntext = "meta"', 0, ""),
    ],
)
def test_mistakes_in_columns_are_named(debate, setting, status, message):
    Path("debate.toml").write_text(f"[columns]\n{setting}")
    Path("claims.csv").write_text("Says,text\nRome burned,Annals 15")
    finished = debate("run", "claims.csv")
    assert (finished.status, message in finished.err) == (status, True)


def test_a_number_that_may_have_a_decimal_comma_is_pointed_out(debate):
    Path("claims.csv").write_text("subject;predicate;object\nOtho;height;1,7\nNero;height;1,834")
    assert 'claims.csv, line 3: "1,834" is ambiguous' in debate("run", "claims.csv").err
    Path("debate.toml").write_text('[formats]\ndecimal = ","')
    assert "ambiguous" not in debate("run", "claims.csv").err


def test_submit_many_has_one_result_for_each_item(orchestrator):
    items = [Claim(text="Rome burned"), {"tier": "primary"}, Claim(subject="Nero", predicate="height", object="?")]
    assert [result.decision for result in orchestrator.submit_many(items)] == ["accept", "invalid", "skipped"]
    with pytest.raises(ClaimError, match="needs text"):
        orchestrator.submit(items[1])
