"""The pictures of an entity and of the sources."""

import random
import re
from itertools import combinations
from math import inf
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.schema.track import TrackRecord
from orchestrator.values.dates.spans import years
from orchestrator.web.html.pictures.chronology import Dated, chronology
from orchestrator.web.html.pictures.neighbourhood import Link
from orchestrator.web.html.pictures.scatter import scatter
from tests.support.backends import on_both
from tests.support.browsing import MARKUP, NARROW, WIDE, assert_accessible, assert_fits_a_phone, assert_no_markup
from tests.support.helpers import cited, death
from tests.web.test_pages import text_of, visit


def of_marius(predicate, value, **fields):
    return {"subject": "Gaius Marius", "predicate": predicate, "object": value, "source": "Plutarch", **fields}


MARIUS = [
    death("86 BCE", cited("Livy"), subject="Gaius Marius"),
    death("85 BCE", cited("Appian"), subject="Gaius Marius"),
    death("60 BCE", cited("Rumour", "inference"), subject="Gaius Marius"),
    of_marius("held office", "consul", valid_from="107 BCE", valid_to="107 BCE"),
    of_marius("place of birth", "Arpinum"),
    {"subject": "Marius Minor", "predicate": "father", "object": "Gaius Marius", "source": "Plutarch"},
]
LABELS = "labels => labels.map(l => l.getBoundingClientRect()).filter(r => r.width).map(r => r.toJSON())"


def assert_apart(page, labels):
    for size in (NARROW, WIDE):
        page.set_viewport_size(size)
        boxes = page.locator(labels).evaluate_all(LABELS)
        assert len(boxes) > 3
        for a, b in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            assert across <= 0 or min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) <= 2, (a, b)


@on_both
def test_an_entity_has_its_edges_both_ways_and_its_dates_in_order(serve):
    running = serve()
    running.engine.run(MARIUS)
    page = visit(running, "/entities/named?name=Gaius+Marius").text
    wide = re.search('<svg class="wide".*?</svg>', page, re.DOTALL)[0]
    edges = re.findall(r'class="edge (\w+)".*?<text class="(?:entity|value)"[^>]*>([^<]*)', wide, re.DOTALL)
    assert {name: status == "contested" for status, name in edges} == {
        "Marius Minor": False, "86 BCE": True, "85 BCE": True, "consul (107 BCE)": False, "Arpinum": False,
    }  # fmt: skip
    assert re.search("What held when.*consul.*86 BCE.*85 BCE.*A bar is.*Where it is named Marius Minor", text_of(page))
    for neighbour in set(re.findall('href="(/entities/e-[^"]*)"', wide)):
        assert "Gaius Marius" in text_of(visit(running, neighbour).text)


def test_the_pictures_of_an_entity_are_accessible_and_keep_markup_as_text(serve, page):
    running = serve()
    running.engine.run([*MARIUS, of_marius(MARKUP, MARKUP, valid_from="100 BCE")])
    page.goto(f"{running.url}/entities/named?name=Gaius+Marius")
    assert_no_markup(page)
    assert_apart(page, "figure text")
    assert_fits_a_phone(page)
    assert_accessible(page)


def test_the_sources_fit_a_phone_and_no_label_covers_another(serve, page, monkeypatch):
    draw = random.Random(1)
    sources = [
        TrackRecord(name=f"WM Bookshop {n}", questions=int(20 * 50 ** draw.random()), reliability=draw.uniform(0.4, 1))
        for n in range(100)
    ]
    monkeypatch.setattr("orchestrator.web.pages.sources.scatter", lambda _: scatter(sources))
    running = serve()
    running.engine.run(
        death("44 BCE" if (n + book) % 5 else "40 BCE", cited(f"The Long Chronicle {book}"), subject=f"Person {n}")
        for n in range(20)
        for book in range(3)
    )
    running.client.get("/v1/review")  # which brings the track records up to date
    page.goto(f"{running.url}/sources")
    assert_apart(page, ".scatter text")
    page.set_viewport_size(NARROW)
    assert page.get_by_role("region", name="Track records").evaluate("t => t.scrollWidth <= t.clientWidth")


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(-3000, 2100), st.integers(0, 400) | st.just(inf)), min_size=1, max_size=6))
def test_any_periods_fit_the_timeline(periods):
    link = Link(SimpleNamespace(id="p"), "", None)
    drawn = chronology([Dated(link, years(year, year).first, years(year, year + more).last) for year, more in periods])
    assert all(0 < bar.left <= bar.left + bar.width <= 100.01 for bar in drawn.bars)
    assert 1 <= len(drawn.ticks) <= 5
    assert all(0 <= a.at < b.at <= 100 for a, b in combinations(drawn.ticks, 2))
