"""What many events share is stored once, and every event reads back as it was written."""

import json
import random
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.ledger.ledger import Ledger
from tests.support.backends import query
from tests.support.helpers import death

NOISE = random.Random(0).randbytes(10_000).hex()  # which cannot be compressed to less than half
FRAGMENTS = ['"passage":"', '"author":"', '","title":"', ',"rubric":{', ',"panel":{', '"', "\\", "é", "word " * 30]


def stored_bytes(location):
    sizes = (f"SELECT sum(length(body)) FROM {table}" for table in ("events", "shared_texts"))
    return sum(query(location, sql)[0][0] for sql in sizes)


def test_a_passage_and_a_citation_are_stored_once_however_often_they_are_cited(orchestrator, location):
    source = {"author": "Anon", "title": NOISE[:8000], "year": 121, "passage": NOISE[8000:], "paraphrase": True}
    orchestrator.submit(death("1 CE", subject="Person 0", sources=[source]))
    once = stored_bytes(location)
    for number in range(1, 11):
        orchestrator.submit(death("1 CE", subject=f"Person {number}", sources=[source | {"locator": number}]))
    assert stored_bytes(location) - once < len(NOISE) / 2
    assert orchestrator.positions(subject="Person 7")[0].sources[0].citations[0].passage == source["passage"]


def test_the_rubrics_are_stored_once_and_each_transcript_still_has_them(debate):
    Path("mine.toml").write_text(f'[tiers.mine]\nbase = 0.5\nrange = [0.4, 0.6]\ntypical = "{NOISE}"')
    Path("debate.toml").write_text('rubric = "mine.toml"')
    claims = [death(f"{year} CE", subject=f"Person {n}", source=f"Book {year}") for n in range(20) for year in (1, 2)]
    Path("claims.jsonl").write_text("\n".join(map(json.dumps, claims)))
    assert debate("run", "claims.jsonl", "--transcripts", "out", "--json").json["debates"] == 20
    assert stored_bytes("ledger.db") < 3 * len(NOISE)
    assert all(NOISE in path.read_text() for path in Path("out").iterdir())
    Path("ledger.db").unlink()
    assert debate("replay", "out", "--json").json["replayed"] == 20


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.lists(st.lists(st.sampled_from(FRAGMENTS), min_size=1).map("".join), max_size=4), max_size=3))
def test_any_text_is_unpacked_as_it_was(batches):
    with Ledger(":memory:", create=True) as ledger:
        db, texts = ledger.db, {}
        for number, batch in enumerate(batches):
            new = {f"{number} {place}": text.encode() for place, text in enumerate(batch)}
            db.insert_packed("polls", new.items())
            texts |= new
        assert dict(db.unpacked(db.rows("SELECT id, body FROM polls"))) == texts
