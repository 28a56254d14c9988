"""The search page, through a real server."""

import html
import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Orchestrator
from orchestrator.ledger import attributions
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.search import Search, find_positions
from tests.support.helpers import EXAMPLE, ROOT, cited, death
from tests.support.serving import PATIENCE, serving

CONFIG = {
    "aliases": {"Augustus": ["Octavian", "C. Octavius"]},
    "sources": {"MRR": {"author": "T. R. S. Broughton", "title": "The Magistrates"}},
}
CLAIMS = [
    death("AD 14", cited("Suetonius, Augustus 100"), subject="Octavian", agent="Ada"),
    death("AD 14", cited("MRR"), subject="Augustus", agent="Bram"),
    death("AD 41", cited("Rumour", "inference"), subject="Augustus", agent="Ada"),
    death("511", cited("Suetonius Minor", "tertiary"), subject="Romulus Augustulus", agent="Adam"),
    death("1902", {"author": "Brown", "title": "Émile", "year": 1995, "passage": "1902"}, subject="Émile Zola"),
    {"text": "Augustus found Rome a city of brick", "source": "100% True_Tales", "id": "brick"},
    {"text": 'Inflation ran at 50% under "Gallienus"', "source": r"O'Neill \ Sons"},
]
DIED, RUMOUR = "Augustus, date of death: AD 14", "Augustus, date of death: AD 41"
ROMULUS, ZOLA = "Romulus Augustulus, date of death: 511", "Émile Zola, date of death: 1902"
BRICK, INFLATION = (claim["text"] for claim in CLAIMS[-2:])


def listed(response):
    assert response.status_code == 200, response.text
    return [html.unescape(text) for text in re.findall(r'class="statement">([^<]*)', response.text)]


def wait_until_filed(ledger):
    deadline = time.monotonic() + PATIENCE
    while ledger.bookmark("credits") < ledger.head()[0]:
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module", params=["filed", "read-only", "postgresql"])
def client(request, tmp_path_factory):
    """With the cache of sources and agents filled, and on a ledger in which it cannot be."""
    folder = tmp_path_factory.mktemp("search")
    in_file = request.param != "postgresql"
    name = folder / "ledger.db" if in_file else request.getfixturevalue("postgres").new_database()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("DEBATE_WORDS_ONLY", "1")
        with Orchestrator(name, config=CONFIG) as opened:
            opened.submit_many(CLAIMS)
        with Ledger(name) as ledger, ledger.db.transaction(write=True):
            if request.param == "read-only":  # file modes do not stop root
                ledger.db.write("CREATE TRIGGER no BEFORE INSERT ON credits BEGIN SELECT RAISE(ABORT, 'readonly'); END")
        with serving(name) as running:
            if request.param != "read-only":
                wait_until_filed(running.engine.ledger)
            yield running.client


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({}, [BRICK, INFLATION, DIED, RUMOUR, ROMULUS, ZOLA]),
        ({"subject": "AUGUSTU"}, [BRICK, DIED, RUMOUR, ROMULUS]),
        ({"subject": " octavian "}, [BRICK, DIED, RUMOUR]),
        ({"subject": "Octavi"}, [DIED, RUMOUR]),
        ({"subject": "Octavian", "whole": 1}, [DIED, RUMOUR]),
        ({"subject": "E\u0301MILE"}, [ZOLA]),
        ({"q": "41 death"}, [RUMOUR]),
        ({"q": "Octavian"}, [BRICK, DIED, RUMOUR]),
        ({"q": "%"}, [INFLATION]),
        ({"q": "_"}, []),
        ({"q": "“gallienus”"}, [INFLATION]),
        ({"q": "' OR 1=1 --"}, []),
        ({"q": "\0"}, []),
        ({"q": "a " * 900}, []),
        ({"source": "sueton"}, [DIED, ROMULUS]),
        ({"source": "Suetonius, Augustus 2", "whole": 1}, [DIED]),
        ({"source": "Suetonius", "whole": 1}, []),
        ({"source": "broughton"}, [DIED]),
        ({"source": "brown, émile"}, [ZOLA]),
        ({"source": "%"}, [BRICK]),
        ({"source": "e_t"}, [BRICK]),
        ({"source": "o'neill \\"}, [INFLATION]),
        ({"agent": "ada"}, [DIED, RUMOUR, ROMULUS]),
        ({"agent": "ada", "whole": 1}, [DIED, RUMOUR]),
        ({"agent": "bram", "source": "suetonius"}, []),
        ({"status": "out"}, [RUMOUR]),
        ({"status": "accepted"}, [DIED]),
        ({"marker": "V"}, [ZOLA]),
        ({"marker": "*"}, []),
        (
            {"subject": "aug", "q": "death", "source": "s", "agent": "ad", "status": "provisional", "marker": "~"},
            [ROMULUS],
        ),
    ],
)
def test_each_field_narrows_the_search(client, asked, expected):
    assert listed(client.get("/search", params=asked)) == expected


def test_a_search_that_finds_nothing_says_what_may_be_meant(client):
    assert "Émile Zola</bdi></a>?" in client.get("/search", params={"subject": "Emil Zola"}).text
    assert 'href="/search?source=Rumour"' in client.get("/search", params={"q": "Rumour"}).text
    assert 'href="/claims/brick"' in client.get("/search", params={"q": "brick"}).text


@pytest.mark.parametrize(
    "asked", [{"status": "fine"}, {"marker": "X"}, {"page": 0}, {"page": 10**30}, {"q": "a" * 2001}]
)
def test_a_wrong_parameter_is_named(client, asked):
    refused = client.get("/search", params=asked)
    assert refused.status_code in (400, 422)
    assert next(iter(asked)) in refused.text.lower()


@pytest.mark.parametrize("asked", [{"q": "death"}, {"source": "annals"}])
def test_pages_hold_every_match_once(serve, asked):
    running = serve()
    running.engine.run([death("44 BCE", cited("Annals"), subject=f"Person {number:03}") for number in range(120)])
    address, found = running.client.build_request("GET", "/search", params=asked).url, []
    while address:
        response = running.client.get(address)
        assert "120 positions" in response.text
        found += listed(response)
        address = html.unescape("".join(re.findall(r'rel="next" href="([^"]*)"', response.text)))
    assert found == [f"Person {number:03}, date of death: 44 BCE" for number in range(120)]
    assert "page=3" in running.client.get("/search", params=asked | {"page": 9}).text


def test_a_batch_leaves_the_cache_to_the_server(debate, serve):
    debate("run", *EXAMPLE)
    with Ledger("ledger.db") as ledger:
        assert not ledger.db.rows("SELECT 1 FROM credits")
        wait_until_filed(serve().engine.ledger)
        assert ledger.db.rows("SELECT 1 FROM credits")
    assert debate("verify").status == 0


names = st.text("ab%_\\' É", min_size=1, max_size=3)


@settings(max_examples=20)
@given(st.lists(st.tuples(names, names), min_size=1, max_size=6), names, names, st.booleans())
def test_the_cache_changes_no_answer(tmp_path_factory, credited, source, agent, whole):
    path = tmp_path_factory.mktemp("cache") / "ledger.db"
    with Orchestrator(path) as opened:
        opened.submit_many(death("1", name, subject=f"P{at}", agent=by) for at, (name, by) in enumerate(credited))
    searches = [Search(source=source, whole_names=whole), Search(agent=agent), Search(source=source, agent=agent)]
    with Ledger(path) as ledger:
        before = [find_positions(ledger, search, 0, 10) for search in searches]
        assert attributions.file_more(ledger)
        assert [find_positions(ledger, search, 0, 10) for search in searches] == before


def test_the_searches_in_the_docs_find_what_they_say(debate, serve):
    examples = re.findall(r"`(/search\?\S+)` \| (\d+) position", (ROOT / "docs/pages.md").read_text(encoding="utf-8"))
    debate("run", *EXAMPLE)
    client = serve().client
    assert examples
    assert [len(listed(client.get(address))) for address, _ in examples] == [int(number) for _, number in examples]
