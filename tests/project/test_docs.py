"""What the docs show is run."""

import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import pytest

from orchestrator import Orchestrator
from tests.support.docs import PAGES, blocks
from tests.support.helpers import EXAMPLE, ROOT


def test_the_diagram_is_the_one_that_the_graph_draws(orchestrator):
    [diagram] = blocks("mermaid")
    assert diagram.strip() == orchestrator.graph.get_graph(xray=True).draw_mermaid().strip()


def test_the_output_in_the_readme_is_real(debate, text_models):
    [shown] = blocks("text", PAGES[:1])
    [researched] = blocks("console", [ROOT / "docs/research.md"])
    shutil.copytree(ROOT / "examples", "examples")
    recipe = re.search(r"(?m)^example:.*\n((?:\t.*\n)+)", (ROOT / "Makefile").read_text(encoding="utf-8"))[1]
    printed = "".join(debate(*shlex.split(line)[1:]).out for line in recipe.splitlines())
    assert {*shown.splitlines(), *researched.splitlines()[1:]} <= set(printed.splitlines())
    assert {path.name for path in ROOT.glob("transcripts/*.json")} <= {path.name for path in Path("out").iterdir()}


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code[-40:].strip())
def test_a_python_example_passes_its_own_assertions(code, text_models):
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize("page", ["sentences", "markers"])
def test_a_run_that_a_page_shows_is_real(debate, text_models, page):
    [shown] = blocks("console", [ROOT / f"docs/{page}.md"])
    command, *lines = shown.splitlines()
    debate("run", *EXAMPLE)
    assert set(lines) <= set(debate(*shlex.split(command)[2:]).out.splitlines())


@pytest.mark.parametrize(
    "page", ["README", *(f"docs/{name}" for name in ("extract", "files", "models", "track-records"))]
)
def test_the_commands_that_a_page_lists_work(debate, server, serve_process, page):
    rows = [["subject", "predicate", "object", "source"], *(["Nero", "date of death", n, f"Book {n}"] for n in "12")]
    Path("claims.csv").write_text("\n".join(map(",".join, rows)))
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save("claims.xlsx")
    shutil.copy(ROOT / "examples/guidebook.md", "chapter.txt")
    debate("run", *EXAMPLE, "--transcripts", "out", "--ledger", "example.db" if page == "README" else "ledger.db")

    lines = "".join(blocks("sh", [ROOT / f"{page}.md"])).splitlines()
    commands = [shlex.split(line.partition(">")[0], comments=True)[1:] for line in lines if line.startswith("debate ")]
    assert commands
    for arguments in commands:
        if arguments[0] == "serve":
            assert serve_process(*arguments[1:]).client.get("/").status_code == 200
        else:  # of two addresses, the last counts
            finished = debate(*arguments, *server.options[2:] * ("--model" in arguments))
            assert finished.status == 0, finished.err


@pytest.mark.parametrize("text", blocks("toml"), ids=lambda text: text[:20])
def test_a_settings_example_is_accepted(text):
    homes = {"# a rubric": "mine/rubrics/scoring.toml", "# an expert": "mine/agents/new.toml"}
    home = Path(homes.get(text.splitlines()[0], "debate.toml"))
    home.parent.mkdir(parents=True, exist_ok=True)
    Path("debate.toml").write_text('folder = "mine"')
    home.write_text(text)
    with Orchestrator(model="builtin") as orchestrator:
        assert orchestrator.submit({"text": "Rome burned"}).decision == "accept"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w/.]+\.md)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.M)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_tutorial_goes_as_it_says(debate):
    page = [ROOT / "docs/tutorial.md"]
    shutil.copy(ROOT / "examples/ships.csv", ".")
    for session in "".join(blocks("console", page)).split("$ debate ")[1:]:
        command, *lines = session.splitlines()
        assert set(lines) <= set(debate(*shlex.split(command)).out.splitlines())
        Path("debate.toml").write_text(*blocks("toml", page))
    assert [row["object"] for row in debate("export", "--leading").rows] == [
        "11 May 1820",
        "June 1764",
        "1892",
        "7 May 1765",
    ]


def test_the_architecture_names_at_most_fifteen_files_and_all_of_them_exist():
    named = set(re.findall(r"`([\w/]+\.py)`", (ROOT / "docs/architecture.md").read_text(encoding="utf-8")))
    assert 10 <= len(named) <= 15
    assert [name for name in named if not (ROOT / "orchestrator" / name).is_file()] == []
