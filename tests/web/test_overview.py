"""The overview and the sources, through a real server."""

import html
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Orchestrator
from orchestrator.graph.controls import Controls
from orchestrator.schema.track import Copying, TrackRecord
from orchestrator.services.setup import ModelChoice
from orchestrator.testing import ScriptedModel
from orchestrator.web.html.pictures.lineage import lineages
from orchestrator.web.html.pictures.scatter import scatter
from tests.support.backends import on_both
from tests.support.copiers import World, config
from tests.support.helpers import EXAMPLE, close_calls, death
from tests.support.uploading import lines_of, text_of, upload


def link(response, words):
    """The address of the first link that holds these words."""
    links = re.findall(r'<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>', response.text.partition("<main")[2], re.DOTALL)
    return next(html.unescape(address) for address, inside in links if words in inside)


@pytest.mark.parametrize("path", ["/", "/search", "/sources", "/export"])
def test_an_empty_page_leads_to_the_upload(serve, path):
    assert link(serve().client.get(path), "Upload") == "/upload"


def test_the_overview_has_the_figures_of_the_run_and_leads_to_their_lists(serve, debate):
    summary = debate("run", *EXAMPLE, "--json").json
    client, graph = serve().client, debate("export").rows
    overview = client.get("/")
    said = text_of(overview)
    assert f"What stands {len(graph)} positions" in said
    assert f"Contested {summary['contested_topics']} topics" in said
    assert f"Needs a look {summary['review']} topics" in said
    assert re.search(rf"rome.jsonl .* UTC {summary['claims']} \d+ {summary['debates']} 0 no model used", said)
    assert f"{len(graph)} positions" in client.get(link(overview, "What stands")).text
    contested = client.get(link(overview, "Contested")).text
    assert f"<h2>{summary['contested_topics']} topics" in contested
    assert contested.count('href="/topics/') == summary["contested_topics"]
    assert f"{summary['statuses']['contested']} positions" in contested


@on_both
def test_what_is_pending_comes_with_its_reason(serve):
    running = serve(model=ModelChoice(ScriptedModel(), max_calls=0))
    assert "2 topics pending: the cap of 0 calls" in text_of(upload(running, lines_of(close_calls(2))))
    overview = running.client.get("/")
    assert "Pending 2 topics" in text_of(overview)
    assert "2 topics: The cap of 0 calls was reached. Person" in text_of(overview)
    assert "<h2>2 topics" in running.client.get(link(overview, "Pending")).text
    assert "2 topics are still pending" in text_of(running.client.get("/export"))


def test_a_cost_is_given_only_where_there_is_a_price(serve):
    unpriced = serve(model=ScriptedModel())
    unpriced.engine.run_batch("first", close_calls(1), Controls())
    assert text_of(unpriced.client.get("/")).count("no price set") == 2
    [(model, usage)] = unpriced.engine.setup.meter.usage.items()
    Path("priced.toml").write_text(f'[prices]\n"{model}" = {{ input = 1000, output = 2000 }}\n')
    cost = (usage.input_tokens + 2 * usage.output_tokens) / 1000
    assert cost > 1
    assert text_of(serve(config="priced.toml").client.get("/")).count(f" {cost:.2f}") == 2


@on_both
def test_the_sources_page_has_the_facts_of_the_command(serve, debate):
    claims, _ = World(independent=(0.8,) * 4, copiers=5, questions=50).generate("text", seed=1)
    with Orchestrator(config=config("text")) as opened:
        opened.submit_many(claims)
    client, records = serve().client, debate("sources", "--json").json["sources"]
    page = client.get("/sources")
    for record in records:
        assert f"{record['name']}: {record['reliability']:.0%} right, on 50 questions" in page.text
        row = rf"{record['name']}( seems to copy \S+)? 50 {record['disputed']} disputed {record['reliability']:.0%} "
        assert re.search(row, text_of(page))
    assert page.text.count('class="arrow"') == 5
    worst = min(records, key=lambda record: record["reliability"])["name"]
    assert link(client.get("/sources?order=wrong"), ".example").endswith(worst)
    assert "5 sources" in text_of(client.get("/sources?find=COPIER&page=7"))

    copier = next(record for record in records if record["copies"])
    own = client.get(link(page, copier["name"]))
    assert f"Seems to copy {copier['copies'][0]['source']}" in text_of(own)
    assert "50 positions" in client.get(link(own, "See what it claims")).text


def test_too_little_data_is_said_and_not_drawn(serve, debate):
    debate("run", *EXAMPLE)
    client = serve().client
    page = client.get("/sources")
    assert "Too little data for track records" in page.text
    assert "<figure" not in page.text
    agent = client.get(link(page, "agent summariser"))
    assert 'class="results' in client.get(link(agent, "See what it claims")).text


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(5, 10**6), st.floats(0, 1), st.integers(0, 40)), min_size=1, max_size=40))
def test_any_records_fit_their_pictures(drawn):
    records = [
        TrackRecord(
            name=f"Source {number}",
            questions=questions,
            reliability=round(right, 2),
            copies=[Copying(source=f"Source {copied}", rate=0.9, shared_mistakes=3)] * (copied < number),
        )
        for number, (questions, right, copied) in enumerate(drawn)
    ]
    plot = scatter(records)
    assert all(0 <= dot.x <= 100 and 0 <= dot.y <= plot.height for dot in plot.dots)
    assert len(plot.across) >= 2
    groups = lineages(records, 10)
    assert sum(len(group.members) - 1 for group in groups) == sum(bool(record.copies) for record in records)
    for branch in (branch for group in groups for branch in group.branches[1:]):
        assert branch.parent.record.name == branch.record.copies[0].source


@on_both
def test_withdrawn_claims_leave_every_page_whole(serve, debate):
    running = serve()
    claims = [death("44 BCE", "Livy", agent="ada"), death("44 BCE", "Dio", agent="bram", id="gone")]
    upload(running, lines_of(claims))
    assert debate("withdraw", "--agent", "bram", "--why", "Careless").status == 0
    assert "Nothing matches" in running.client.get("/search?agent=bram").text
    assert "1 position<" in running.client.get("/search?agent=ada").text
    assert "Withdrawn 1" in text_of(upload(running, lines_of([death("40 BCE", "Dio", agent="bram")])))
    assert debate("withdraw", "--agent", "ada", "--why", "Careless").status == 0
    assert "What stands 0 positions" in text_of(running.client.get("/"))
    assert {running.client.get(path).status_code for path in ("/search", "/sources", "/export")} == {200}
    assert (
        running.client.get("/export/download?format=csv&scope=all").content.decode("utf-8-sig")
        == debate("export", "--all", "--format", "csv").out
    )
    assert "Withdraw this source" not in running.as_("reader").get("/sources/one?name=Livy").text
