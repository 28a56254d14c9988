"""What the docs show is run."""

import re
import shlex
from pathlib import Path

import pytest

from orchestrator import Orchestrator
from tests.helpers import EXAMPLE, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language, pages=PAGES):
    texts = (page.read_text(encoding="utf-8") for page in pages)
    return [block for text in texts for block in re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)]


def test_the_diagram_is_the_one_that_the_graph_draws(orchestrator):
    [diagram] = blocks("mermaid")
    assert diagram.strip() == orchestrator.graph.get_graph(xray=True).draw_mermaid().strip()


def test_the_output_in_the_readme_is_real(debate, text_models):
    [shown] = blocks("text", PAGES[:1])
    assert set(shown.splitlines()) <= set(debate("run", *EXAMPLE).out.splitlines())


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
