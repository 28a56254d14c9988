"""`debate check`: its output, its notation, and what it stores."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from orchestrator.documents.checking.check import check_analysis
from orchestrator.errors import InputError
from orchestrator.ledger.events import MarkerOverridden
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.marks import Override
from orchestrator.settings.load import load_settings
from tests.support.helpers import ROOT, write_claims

CITED = "(Hale, On Tides, 1990, paraphrase)"
PROOF = f"1. [V] The sea rises {CITED}\n2. [~] Boats float\n3. [S] By steps 1 and 2, boats rise\n"
PROFILE = "- r(T) -> rho(T)\n- BC -> BCE\n- m -> n\n- n -> m\n- T -> T*\n"


def write(text, name="proof.md", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def markers(finished):
    return [step["marker"] for step in finished.json["steps"]]


@pytest.mark.parametrize("page", ["check.md", "notation.md"])
def test_the_runs_in_the_manual_are_real(debate, page):
    shutil.copytree(ROOT / "examples", "examples")
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    runs = re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", text, re.M)
    assert runs
    for command, shown in runs:
        program, *arguments = shlex.split(command)
        if program == "cat":  # the manual's way to give a file, or to look at it again
            assert Path(arguments[0] if Path(arguments[0]).exists() else write(shown, *arguments)).read_text() == shown
        else:
            assert debate(*arguments).out == shown
    assert Path("examples/NOTATION.md").read_bytes() == (ROOT / "examples/NOTATION.md").read_bytes()


def test_the_status_is_1_while_a_warning_stands_and_no_ledger_is_made(debate):
    warned = debate("check", write(PROOF), "--kind", "proof")
    assert (warned.status, warned.out.split(" contains")[0]) == (1, "WARNING: This proof")
    done = debate("check", write(f"[V] The sea rises {CITED}"))
    assert (done.status, done.out.splitlines()[0]) == (0, "Confidence: 1 verified, 0 suggested, 0 speculative")
    assert list(Path().iterdir()) == [Path("proof.md")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_reads_the_same_however_it_is_saved(debate, encoding):
    text = "# Marées\n\n" + PROOF
    saved = debate("check", write(text.replace("\n", "\r\n"), encoding=encoding), "--encoding", encoding)
    assert saved == debate("check", write(text))


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("Only prose.", "no steps found"),
        ("[V] x\n```\n[~] y", "line 2: this ``` is never closed"),
        ("[V] x\n" + "y" * 30_000, "line 2: longer than the limit"),
    ],
    ids=["no steps", "open fence", "long line"],
)
def test_a_file_that_cannot_be_checked_is_refused_and_leaves_nothing(debate, text, error):
    refused = debate("check", write(text), "--store")
    assert (refused.status, refused.out, Path("ledger.db").exists()) == (2, "", False)
    assert f"proof.md: {error}" in refused.err


def test_a_marker_that_starts_no_step_is_reported(debate):
    assert "line 5: a marker here starts no step" in debate("check", write(PROOF + "\n| 4 | [~] | x |")).err


def test_a_step_that_is_mended_in_the_output_gets_its_marker_back(debate):
    out = debate("check", write("1. [V] The sea rises\n2. [S] By step 1, boats rise")).out
    mended = debate("check", write(out.replace("sea rises", f"sea rises {CITED}"))).out
    assert mended == debate("check", write(f"1. [V] The sea rises {CITED}\n2. [S] By step 1, boats rise")).out


def test_a_star_in_the_file_counts_only_with_its_note(debate):
    starred = PROOF.replace("[~] Boats float", "[V*] Boats float")
    bare = debate("check", write(starred), "--json")
    assert (markers(bare), "line 2: the star is dropped" in bare.err) == (["[V]", "[~]", "[~]"], True)
    noted = debate("check", write(starred.replace("float", "float. Tier manually set by user (original: [~])")))
    assert noted.status == 0
    assert "2. [V*] Boats float.\n   Tier manually set by user (original: [~])\n" in noted.out


def test_an_override_in_the_ledger_is_shown_and_followed_until_it_is_undone(debate):
    target = debate("check", write(PROOF), "--store", "--json").json["steps"][1]["id"]

    def override(marker):
        with Ledger("ledger.db") as ledger:
            given = Override(target=target, marker=marker, original="~", who="Ann", why="I saw it", when="2024-01-01")
            ledger.append([MarkerOverridden(override=given)])

    override("V")
    assert markers(debate("check", "proof.md", "--json")) == ["[V]", "[V*]", "[S]"]
    shown = debate("check", "proof.md")
    assert "2. [V*] Boats float\n   Tier manually set by user (original: [~])\n" in shown.out
    assert debate("check", write(shown.out, "again.md")) == shown
    override(None)
    assert markers(debate("check", "proof.md", "--json")) == ["[V]", "[~]", "[~]"]
    assert debate("check", "again.md") == debate("check", "proof.md")


def test_what_rests_on_a_step_that_was_pushed_out_is_speculative(debate):
    write(f"1. [V] Caesar died in 43 BCE {CITED}\n2. [S] By step 1, he outlived the Ides")
    assert debate("check", "proof.md", "--store").status == 0
    Path("debate.toml").write_text('sources.Fasti.tier = "primary"')
    debate("run", write_claims([{"text": "Caesar died in 44 BCE", "sources": ["Fasti"]}]))
    assert "- Step 2: it rests on step 1, which was pushed out" in debate("check", "proof.md").out


def test_stored_steps_keep_their_ids_until_they_are_edited(debate):
    def ids(text):
        done = debate("check", write(text), "--store", "--json")
        assert "not stored" not in done.err
        return [step["id"] for step in done.json["steps"]]

    text = PROOF.replace("float", "floated in 44 BC") + "4. [S] By step 5, x\n5. [S] By steps 4 and 9, y\n6. Unmarked"
    first = ids(text)
    write(PROFILE, "NOTATION.md")
    out = debate("check", write(text), "--store").out
    assert re.findall(r"Stored as (\S+)\.", out) == first == ids(out)
    assert debate("check", write(out)).out == out
    assert set(first) - set(ids(out.replace("44 BCE", "45 BCE"))) == set(first[1:3])
    assert debate("show", first[0], "--json").json["submitted"]["sources"] == [
        {"author": "Hale", "title": "On Tides", "year": 1990, "paraphrase": True}
    ]
    assert debate("show", first[2], "--json").json["submitted"]["premises"] == first[:2]
    assert debate("verify").status == 0


def test_notation_spares_citations_and_quotations_and_is_logged_once(debate):
    Path("notes").mkdir()
    profile = Path(write("- BC -> BCE\n", "notes/NOTATION.md"))
    step = '1. [V] He died in 44 BC (Hale, *Rome in 44 BC*, 1990: "he died in 44 BC")'
    for _ in range(2):
        out = debate("check", write(step, "notes/rome.md")).out
        assert step.replace("[V] He died in 44 BC", "[V][NC] He died in 44 BCE") in out
        assert profile.read_text().endswith("Log\n\n- `BC` written as `BCE`, from Hale, Rome in 44 BC\n")


@pytest.mark.parametrize(
    ("other", "is_translated"),
    [
        ("Let rho(T) be the resolvent set.", False),
        ("[~] The number r(T) is not in rho(T).", False),
        ("Let rho(T) be the spectral radius.", True),
        ("[~] We have rho(T) < 1.", True),
    ],
)
def test_a_symbol_means_one_thing_in_the_whole_document(debate, other, is_translated):
    profile = write("- r(T) -> rho(T) (spectral radius)", "mine.md")
    out = debate("check", write(f"{other}\n\n[~] So r(T) = 0."), "--notation", profile).out
    assert ("[~][NC] So rho(T) = 0." in out, "Notation kept: `r(T)`" in out) == (is_translated, not is_translated)


LEADS = ["", "", "- ", "  - ", "1. ", "2. ", "   a) ", "Step 3: ", "## ", "**Step 2** ", "> ", "    ", "   ", "\n"]
MARKERS = ["", "", "[V] ", "[V] ", "[S] ", "[S] ", "[~] ", "**[S]** ", "[V*] ", "[~][NC] "]
PHRASES = [
    *("It is so.", "By step 1,", "from (2)", "by the previous step", "Therefore", "because", "[S]", "[~] Next"),
    *(CITED, "Source: Hale, On Tides, 1990", '"in 44 BC he died"', "Premises: 1-2", "Why: a hunch", "Hale (1990)"),
    *("r(T)", "rho(T)", "44 BC", "m < n", "T", "Let n be the size", "$x$", "$$", "`", '"', "References"),
    *("\n```\n[V] x\n```\n", "\n---\n", "Tier manually set by user (original: [S])"),
]
LINES = st.tuples(st.sampled_from(LEADS), st.sampled_from(MARKERS), st.lists(st.sampled_from(PHRASES), max_size=3))
DOCUMENTS = st.lists(LINES.map(lambda line: line[0] + line[1] + " ".join(line[2])), max_size=7).map("\n".join)
SETTINGS = load_settings({})


@settings(max_examples=200)
@given(DOCUMENTS, st.sampled_from(["text", "markdown"]))
def test_checking_its_own_output_changes_nothing(document, format):
    profile = Path(write(PROFILE, "NOTATION.md"))
    try:
        first = check_analysis(f"{document}\n\n[~] The end", SETTINGS, kind="proof", format=format, notation=profile)
    except InputError as error:
        assume("never closed" not in str(error))
        raise
    log = profile.read_bytes()
    again = check_analysis(first.rendered, SETTINGS, format=format, notation=profile)
    assert (again.rendered, profile.read_bytes()) == (first.rendered, log)
    assert [step.id for step in again.steps] == [step.id for step in first.steps]


@pytest.mark.parametrize("engine", ["lualatex", "pdflatex"])
def test_latex_compiles_with_maths_typeset_and_commands_left_as_text(debate, engine):
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {engine} and pdftotext")
    text = (
        "# 100% of Москва & $x^2$\n\n"
        r"1. **[V]** $\frac{\alpha}{2} \le \|T\|$ and *more* #1_{ ~ ^^5c \input{proof.md} $\input{proof.md}$" + "\n"
        r"2. [S] $$a &= \begin{pmatrix} 1 \\ 2 \end{pmatrix}$$ $\left( x^1^2$ \end{document} 北京 -- last" + "\n"
        "```\n\\end{verbatim} code\n```"
    )
    write(out := debate("check", write(text), "--format", "latex").out, "proof.tex")
    assert r"\marker{{[}\textasciitilde{}{]}}1. $\frac{\alpha }{2}\le \|T\|{}$" in out
    subprocess.run([engine, "-interaction=batchmode", "-halt-on-error", "proof.tex"], check=True, capture_output=True)
    page = subprocess.run(["pdftotext", "proof.pdf", "-"], check=True, capture_output=True).stdout.decode()
    for shown in ("WARNING: This analysis", "100%", "#1_{", r"$\input{proof.md}$", "-- last", r"\end{verbatim}"):
        assert shown in " ".join(page.split())
