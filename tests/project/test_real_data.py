"""The larger sets are run in part here, and whole by the benchmarks."""

from collections import Counter

from tests.support.books import read, write_part


def test_the_emperors(debate, data):
    folder = data / "emperors"
    finished = debate(
        "run", folder / "claims.csv", "--config", folder / "debate.toml", "--transcripts", "out", "--json"
    )
    assert (finished.status, finished.json["claims"], finished.json["skipped"], finished.json["warnings"]) == (
        0,
        812,
        25,
        [],
    )
    augustus = {
        (p["predicate"], " ".join(p["object"].split())): p
        for p in debate("export", "--all").rows
        if p["subject"] == "Augustus"
    }
    early, year, day = (augustus["reign start", value] for value in ("31 BCE", "27 BC", "-0026-01-16"))
    assert {early["status"], year["status"], day["status"]} == {"contested"}
    assert all('Contested by "31 BCE"' in position["reason"] for position in (year, day))
    assert {work["name"] for work in year["sources"]} == {"UNRV", "Wikipedia"}
    assert not augustus["reign end", "14 BC"]["leading"]
    assert debate("replay", "out", "--json").json["replayed"] == finished.json["debates"] > 0
    assert debate("verify").status == 0


def test_the_books(debate, data):
    keyed = {row["subject"] for row in read(data / "books/gold.csv")}
    rows = write_part(data / "books/claims.csv", keyed.__contains__)
    finished = debate("run", "part.csv", "--config", data / "books/debate.toml", "--json")
    assert (finished.status, finished.json["claims"] + finished.json["skipped"]) == (0, len(rows))
    assert Counter(position["subject"] for position in debate("export", "--leading").rows) == Counter(keyed)


def test_the_republic(debate, data):
    rows = write_part(data / "dprr/claims.csv", lambda subject: subject.startswith("M"))
    finished = debate("run", "part.csv", "--json")
    assert (finished.status, finished.json["claims"]) == (0, len(rows))
    offices = [position for position in debate("export", "--all").rows if position["predicate"] == "held office"]
    assert {position["status"] for position in offices} == {"accepted", "provisional"}
    consulships = [p["valid_from"] for p in offices if p["subject"].startswith("MARI1660") and p["object"] == "consul"]
    assert sorted(consulships) == sorted(f"{year} BCE" for year in (107, 104, 103, 102, 101, 100, 86))
