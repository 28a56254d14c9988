"""What is made of each kind of file that can be graded."""

import io
import json
import random
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Claim, Orchestrator, OrchestratorError
from tests.support.helpers import ROOT, cited, death, write_claims

FIRST, SECOND = "The Senate met in the theatre that day", "Antony spoke to the crowd soon after"
DIO = {"author": "Dio", "title": "Roman History", "year": 229, "tier": "primary", "passage": "He died in 44 BCE."}
APPIAN = DIO | {"author": "Appian", "title": "Civil Wars", "passage": "It was in 44 BCE that he fell."}


@pytest.fixture
def grade():
    with Orchestrator(":memory:") as opened:
        yield opened.grade


@pytest.mark.parametrize(
    "text",
    [
        "{} [1].\n\n{} [1-2].\n\nReferences\n[1] Syme, R. (1939). Revolution. Oxford.\n[2] Beard, M. (2015). SPQR.",
        "{}[1].\n\n{}[1, 2].\n\n## Sources\n1. Syme R. The Roman Revolution. 1939.\n2. Beard M. SPQR. London; 2015.",
        "{}.[^a]\n\n{}.[^b][^c]\n\n[^a]: R. Syme, *Revolution*\n  (1939).\n[^b]: Ibid.\n[^c]: Beard, _SPQR_, 2015",
        "    {} (Syme and others 1939, 52).\n\n    {}, says Beard (2015).\n\nBIBLIOGRAPHY\n"
        "Ronald Syme, The Roman Revolution (Oxford, 1939).\nMary Beard, SPQR (London, 2015).",
        "{} (Syme, The Roman Revolution, 1939).\n\n{} (see Syme 1939; Beard, “SPQR”, 2015).",
        "{}.\n\nSource: Syme, The Roman Revolution, 1939\n\nAs Beard, *SPQR* (2015) has it, {}.",
        "{} (Suetonius, Life of Caesar, 121).\n\nAs Beard writes in *SPQR* (2015), {}.",
        "---\ntitle: Ides\n---\n- {}\n  Source: Syme, *Revolution* (1939)\n- {} (SPQR, by Mary Beard, 2015)",
    ],
)
def test_citations_are_found_however_they_are_written(grade, text):
    report = grade(text=text.format(FIRST, SECOND))
    assert [report.measures[name] for name in ("sources", "cited", "unsourced", "doubts")] == [2, 2, 0, 0]
    assert report.score == 3


def test_what_only_looks_like_a_citation_is_none(grade):
    report = grade(
        text="He left (March 1939) for Rome (1870), with x in [0, 1] (see Theorem 3.1). ![map](https://example.org/m)\n\n"
        "```\n[V] code (Syme 1939)\n```\n<!-- (Beard 2015) -->\n\n## Notes\n\nThe figure was revised again in 2019."
    )
    assert (report.measures["sources"], report.score) == (0, 1)
    assert "No source was found for paragraph 1." in report.extraction_notes


def test_each_repair_of_an_article_raises_its_grade(grade):
    syme, beard = "(Syme, The Roman Revolution, 1939)", "(Beard, SPQR, 2015)"
    drafts = [
        f"{FIRST}.\n\n{SECOND}.",
        f"{FIRST} {syme} [citation needed].\n\n{SECOND} {beard}.[^gone]",
        f"{FIRST} {syme}.\n\n{SECOND} {beard}.",
        f'"{FIRST}" {syme}.\n\n{SECOND} {beard}.',
        f'"{FIRST}" {syme}.\n\n> {SECOND}\n> — Beard, SPQR, 2015',
    ]
    assert [grade(text=draft).score for draft in drafts] == [1, 2, 3, 4, 5]


def test_a_guessed_tier_is_owned_up_to_until_it_is_given():
    text = f"{FIRST} (Syme, The Roman Revolution, 1939).\n\n{SECOND} (Beard, SPQR, 2015)."

    def grade(**tiers):
        with Orchestrator(config={"sources": {name: {"tier": tier} for name, tier in tiers.items()}}) as opened:
            return opened.grade(text=text, rubric="confidence")

    guessed, known = grade(), grade(SPQR="secondary_academic", **{"The Roman Revolution": "secondary_academic"})
    assert (guessed.score, guessed.confidence, known.score, known.confidence) == (50, "low", 90, "medium")
    assert "taken as secondary" in guessed.extraction_notes[-1]


def test_a_marked_analysis_is_graded_as_the_check_leaves_it(debate, grade):
    Path("steps.md").write_text(
        f'1. [V] "{FIRST}" (Syme, The Roman Revolution, 1939)\n2. [S] By step 1, it was in session.\n'
        f"3. [V] {SECOND}.\n4. [S] By step 3, he was alive."
    )
    report = grade("steps.md")
    assert (report.score, report.evidence_refs[:2], report.measures["unsourced"]) == (2, ("step 3", "step 4"), 2)
    assert grade(text=debate("check", "steps.md").out) == report


@pytest.mark.parametrize(
    "content",
    [
        {"evidence": [DIO | {"id": "e1"}, APPIAN]},
        {"evidence": [{"id": "e1", "text": FIRST, "source": DIO}, {"text": SECOND, "sources": [APPIAN]}]},
        [DIO | {"id": "e1"}, APPIAN],
        {"claim": FIRST, "evidence": [DIO | {"id": "e1"}, APPIAN]},
        {"title": "The Ides", "id": "e1", "body": FIRST, "references": [DIO, APPIAN]},
        [death("44 BCE", DIO, id="e1"), death("44 BC", APPIAN, id="e2")],
    ],
)
def test_json_is_graded_from_a_file_or_as_it_is(debate, grade, content):
    Path("evidence.json").write_text(json.dumps(content, indent=1), encoding="utf-8-sig")
    report = grade(content)
    assert (report.score, grade(content, "confidence").score, "e1" in report.evidence_refs) == (5, 90, True)
    assert debate("grade", "evidence.json", "--json").json == report.model_dump(mode="json")


def test_one_position_gets_the_grade_that_the_judge_would_give(grade):
    report = grade([Claim(**death("44 BCE", DIO))])
    assert (report.score, report.confidence) == (4, "high")


def test_claims_agree_only_on_the_same_thing(grade):
    def confidence(*claims):
        return grade(list(claims), "confidence").score

    dio = death("44 BCE", cited("Dio"))
    assert confidence(dio, death("44 BC", cited("Appian"))) == 90
    assert confidence(dio, death("44 BC", cited("Dio, p. 12"))) == 50
    assert confidence(dio, death("AD 14", cited("Appian"), subject="Augustus")) == 50
    assert confidence(dio, death("40 BCE", cited("Appian"))) == 0


def test_the_order_of_claims_does_not_matter_and_none_is_stored(orchestrator, grade):
    claims = list(map(json.loads, (ROOT / "examples/rome.jsonl").read_text(encoding="utf-8").splitlines()))
    assert orchestrator.grade(claims) == grade(random.Random(1).sample(claims, len(claims)))
    assert orchestrator.positions(all=True) == []


def test_a_bad_claim_is_named_and_the_rest_are_graded(debate):
    done = debate("grade", write_claims([death("44 BCE", DIO), {"text": "Rome fell", "confidence": 7}]), "--json")
    assert (done.status, done.json["score"]) == (3, 4)
    assert "claims.jsonl, line 2: confidence" in done.err


@pytest.mark.parametrize(
    ("content", "ref"),
    [("id,text,source\nc1,Rome fell,Gibbon\n", "c1"), ("Maps, text, notes\nand more.", "paragraph 1")],
)
def test_standard_input_is_told_by_what_it_holds(debate, monkeypatch, content, ref):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert ref in debate("grade", "-", "--json").json["evidence_refs"]


@pytest.mark.parametrize(("name", "content"), [("a.md", " \n"), ("a.json", "[]"), ("a.json", "{}"), ("a.csv", "")])
def test_empty_evidence_has_no_score(debate, name, content):
    Path(name).write_text(content)
    assert debate("grade", name, "--json").json["nulls_with_reasons"] == {"score": "not_found_in_evidence"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", "%PDF-1.7", "save it as Markdown"),
        ("a.json", '{"evidence": [', "not valid JSON"),
        ("a.json", '{"evidence": [{"text": "x", "sources": [[1]]}]}', "evidence.1"),
        ("a.json", '{"a":' * 40 + "1" + "}" * 40, "nested"),
        ("a.md", "word " * 400_001, "limit of 2,000,000"),
    ],
    ids=["PDF", "cut off", "no source", "deep", "long"],
)
def test_what_cannot_be_read_is_refused(grade, name, content, cause):
    Path(name).write_text(content)
    with pytest.raises(OrchestratorError, match=f"{name}.*{cause}"):
        grade(name)


_SCRAPS = ["[1]", "[^a]", ": ", "(", ")", "Syme", ", ", ". ", "1939", '"', "*", "\n", "\n\n", "> ", "# ", "References"]
_SCRAPS += ["[V] ", "- ", "1. ", "Source: ", "https://example.org/a", "Tier: x", "unknown", " - ", "\x00", "?"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(_SCRAPS), max_size=30).map("".join))
def test_any_text_gets_a_grade_or_a_reason(grade, text):
    report = grade(text=text)
    assert bool(report.evidence_refs) == (report.score is not None) != bool(report.nulls_with_reasons)
