"""What holds for every format, and CSV, Markdown and LaTeX."""

import csv
import gzip
import io
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from orchestrator.export.markdown import escape
from orchestrator.ledger.events import SettingsAdopted
from orchestrator.ledger.ledger import Ledger
from tests.support.exporting import HOSTILE, hostile_claims, needs, quarrel, submit
from tests.support.helpers import EXAMPLE, ROOT, cited, close_calls, death

FORMATS = ["jsonl", "csv", "turtle", "jsonld", "cypher", "graphml", "markdown", "latex"]
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
OPENING = re.compile(
    r"(?:WARNING: This analysis contains (\d+) speculative step\(s\) that need verification\.\n\n"
    r"Speculative steps:\n((?:- Step \d+: .+\n)+)\n)?Confidence: (\d+) verified, (\d+) suggested, (\d+) speculative\n"
)


def rendered(markdown):
    """The text of each paragraph and heading, none of which may hold any markup."""
    tokens = MARKDOWN.parse(markdown)
    assert {token.tag for token in tokens} <= {"", "p", "h1", "h2", "h3", "ul", "ol", "li"}
    assert not any(token.type == "html_block" for token in tokens)
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inlines for child in children} <= {"text"}
    return ["".join(child.content for child in children) for children in inlines]


def compiled(latex):
    """The text of the PDF, and TeX's log."""
    needs(shutil.which("lualatex") and shutil.which("pdftotext"), "lualatex and pdftotext")
    Path("out.tex").write_text(latex, encoding="utf-8")
    run = subprocess.run(["lualatex", "-interaction=nonstopmode", "-halt-on-error", "out.tex"], capture_output=True)
    assert run.returncode == 0, run.stdout[-2000:]
    text = subprocess.run(["pdftotext", "-layout", "out.pdf", "-"], capture_output=True, check=True).stdout
    return text.decode(), Path("out.log").read_text(errors="replace")


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_does_not_depend_on_the_order_of_arrival(debate, format):
    claims = [*close_calls(2), death("44 BCE", cited("Dio"), agent="Ann"), death("44 BC", cited("Livy"), agent="Bob")]
    submit(*claims)
    first = debate("export", "--all", "--format", format).out
    for path in Path().glob("ledger.db*"):
        path.unlink()
    submit(*reversed(claims))
    assert debate("export", "--all", "--format", format).out == first != ""


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_ledger_and_one_of_the_first_release_export(debate, format):
    submit()
    assert debate("export", "--format", format).status == 0
    Path("old.db").write_bytes(gzip.decompress((ROOT / "tests/released/format-4/ledger.db.gz").read_bytes()))
    exported = debate("export", "--all", "--format", format, "--ledger", "old.db").out
    assert all(position["id"] in exported for position in debate("export", "--all", "--ledger", "old.db").rows)


@pytest.mark.parametrize("format", FORMATS)
def test_a_ledger_exports_while_new_settings_wait_to_be_applied(debate, format):
    [result] = submit(death("44 BCE", cited("Fasti"), subject="Gaius"))
    with Ledger("ledger.db") as ledger:  # as a run leaves it that is killed just after it has moved the claim
        ledger.append([SettingsAdopted(digest="new", settings=ledger.settings(), moved={result.claim: "t-other"})])
    exported = debate("export", "--format", format)
    assert (exported.status, result.position in exported.out) == (0, True)


def test_no_csv_cell_is_a_formula_and_one_apostrophe_undoes_that(debate):
    formulas = ["+1+1", "-2+3", "@SUM(A1)", "＝SUM(A1)", "\u200b=A1", "'=A1", "a;=A1", "a\t=A1"]
    submit(*hostile_claims(), *({"id": text, "text": f"{text} {n}", "source": text} for n, text in enumerate(formulas)))
    exported = debate("export", "--all", "--format", "csv").out
    table = list(csv.DictReader(io.StringIO(exported, newline="")))
    assert not [cell for row in table for cell in row.values() if cell.lstrip("\u200b").startswith((*"=+-@＝",))]
    assert [row["text"].removeprefix("'") for row in table] == [p["text"] for p in debate("export", "--all").rows]
    assert ',"a;=A1",' in exported


@pytest.mark.parametrize("options", [[], ["--all"], ["--leading"]])
def test_markdown_numbers_each_position_and_opens_by_counting_them(debate, options):
    debate("run", *EXAMPLE)
    exported = debate("export", "--format", "markdown", *options).out
    pattern = r"^(\d+)\. (\S+) .*\n +- (\w+), (leading|not leading), (?:.*\n)+? +- Position (\S+),"
    steps = re.findall(pattern, exported, re.M)
    assert {key: (marker, status.lower(), lead == "leading") for _, marker, status, lead, key in steps} == {
        p["id"]: (p["marker"], p["status"], p["leading"]) for p in debate("export", *options).rows
    }
    total, listed, *tally = OPENING.match(exported).groups()
    assert re.findall(r"- Step (\d+):", listed) == [number for number, marker, *_ in steps if marker == "[~]"]
    assert [*map(int, [*tally, total])] == [sum(marker[1] == letter for _, marker, *_ in steps) for letter in "VS~~"]


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
def test_all_that_is_shown_opens_with_the_warning_and_the_summary(debate, format):
    [result, *_] = submit(*quarrel())
    topic = debate("show", result.position, "--json").json["topic"]
    for name, speculative in ((result.claim, 1), (result.position, 1), (topic, 3), ("Caesar", 3), (result.debate, 1)):
        shown = debate("show", name, "--format", format).out
        if format == "latex":
            assert r"\marker{" in shown
            shown = shown.partition("\\begin{document}\n\n")[2].replace("\n\n- Step", "\n- Step")
        assert int(OPENING.match(shown)[5]) == speculative
        assert "44 BCE" in shown


def test_show_refuses_two_formats_at_once(debate):
    submit(*quarrel())
    assert debate("show", "a", "--json", "--format", "latex").status == 2


def test_hostile_text_makes_no_markdown(debate):
    results = submit(*hostile_claims())
    paragraphs = rendered(debate("export", "--all", "--format", "markdown").out)
    assert {f"[~] {text}" for text in HOSTILE} <= set(paragraphs)
    for text, result in zip(HOSTILE, results[1::4], strict=True):
        assert f"Reasoning: {text}" in rendered(debate("show", result.claim, "--format", "markdown").out)
        shown = rendered(debate("show", result.debate, "--format", "markdown").out)
        assert sum(paragraph.startswith("Confidence:") for paragraph in shown) == 1


@given(st.lists(st.sampled_from([*"\\`*_{}[]()<>#+-=.!|~&$:;1a \n\t", "[V]", "[~]", "1.", "amp;", "é"])).map("".join))
def test_any_text_renders_as_itself(text):
    if text := text.strip():
        assert rendered(escape(text)) == [text]
        assert rendered(f"1. [V*] {escape(text)}") == [f"[V*] {text}"]


def test_latex_compiles_with_hundreds_of_margin_notes_and_hostile_text(debate):
    wells = ({"subject": "Town", "predicate": "had", "object": f"well {n}", "tier": "primary"} for n in range(300))
    submit(*hostile_claims(), *wells)
    text, log = compiled(debate("export", "--all", "--format", "latex").out)
    positions = debate("export", "--all").rows
    assert sorted(re.findall(r"^\f? *(\[.\]) +\d+\. ", text, re.M)) == sorted(p["marker"] for p in positions)
    assert text.split()[0] == "WARNING:"
    assert "Missing character" not in log
    assert [hostile for hostile in HOSTILE if "".join(hostile.split()) not in "".join(text.split())] == []


def test_a_debate_compiles(debate):
    results = submit(*list(hostile_claims())[12:16])
    text, _ = compiled(debate("show", results[1].debate, "--format", "latex").out)
    assert re.search(r"\[V\] +1\. ", text)
    assert "Synthesis" in text


def test_the_runs_in_the_docs_are_real(debate):
    debate("run", *EXAMPLE)
    page = (ROOT / "docs/exports.md").read_text(encoding="utf-8")
    runs = re.findall(r"^```console\n\$ debate (.*?)\n(.*?)^```", page, re.M | re.S)
    assert {command.split()[-1] for command, _ in runs} == set(FORMATS)
    for command, shown in runs:
        printed = debate(*command.split()).out
        assert [part for part in map(str.strip, shown.split("…")) if part not in printed] == []


def test_the_warning_of_a_subject_names_the_numbers_on_its_lines(debate):
    Path("NOTATION.md").write_text("- BC -> BCE")
    offices = [death(office, cited("Fasti"), predicate="held office") for office in ("consul", "praetor")]
    submit(death("44 BC", cited("Suetonius", passage="He died in 44 BC.")), *offices)
    shown = debate("show", "Caesar").out
    warned = re.findall(r'^- Step (\d): "(\w+)": no ', shown, re.M)
    assert warned == re.findall(r"^  (\d)\. \[~\] (\w+) ", shown, re.M)
    assert len(warned) == 2
    assert re.search(r"\[NC\] .*44 BCE ", shown)
