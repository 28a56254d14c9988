"""The library from the command line, from Python and as an agent's tool."""

import json
import shlex
from pathlib import Path

import pytest

from orchestrator import Orchestrator
from orchestrator.errors import InputError
from tests.library.samples import write
from tests.support.backends import on_both
from tests.support.docs import blocks
from tests.support.helpers import ROOT, cited, death, write_claims

LOG = "ANDERS\n\nAnders Holm died on 3 May 1801.\n\nBERIT\n\nShe kept the light. It burned whale oil.\n"
CITATION = ["--author", "C. Lund", "--title", "Harbour Log", "--year", "1802", "--tier", "primary"]
DISPUTE = [
    death(value, cited(name, "tertiary"), subject="Anders Holm", id=name)
    for value, name in (("3 May 1801", "almanac"), ("9 June 1805", "primer"))
]


def standing(debate):
    return sorted(row["object"] for row in debate("export").rows)


@on_both
def test_a_document_is_added_found_and_removed_and_a_dispute_follows_it(debate):
    added = debate("library", "add", write("log.txt", LOG), *CITATION)
    assert (added.status, added.err) == (0, "")
    key = added.out.split()[0]
    assert debate("library", "list").out == f"{key}  C. Lund, Harbour Log (1802)  [primary, 2 passages]\n"
    assert debate("library", "search", "Berit", "oil").out.splitlines() == [
        "1. C. Lund, Harbour Log (1802), Berit",
        "    … It burned whale oil.",
    ]
    [found] = debate("library", "search", "light", "--json").json["passages"]
    assert (found["heading"], found["source"]["locator"]) == ("Berit", "Berit")

    debate("run", write_claims(DISPUTE))
    assert standing(debate) == ["3 May 1801"]
    assert debate("library", "remove", key, "--json").json["withdrawn"] >= 1
    assert standing(debate) == ["3 May 1801", "9 June 1805"]
    assert debate("library", "list", "--json").json == {"documents": []}

    assert "Looked again at 1 topic" in debate("library", "add", "log.txt", *CITATION).out
    assert standing(debate) == ["3 May 1801"]
    assert debate("verify").status == 0


def test_a_citation_can_be_completed_and_adding_the_file_again_keeps_it(debate):
    first = debate("library", "add", write("texts/log.md", f"# Log\n\n{LOG}"))
    assert '"Log" has no author or year' in first.err
    assert "(--author, --year)" in first.err
    assert "in place of 1 earlier version" in debate("library", "add", "texts/log.md", *CITATION).out
    again = debate("library", "add", "texts", "--json")
    assert (again.json["added"], again.json["unchanged"][0]["source"]["title"], again.err) == ([], "Harbour Log", "")
    assert debate("library", "remove", "harbour log").out.endswith("Removed 1 document.\n")


def test_the_configuration_completes_a_citation_and_names_the_encoding(debate):
    write(
        "debate.toml", '[formats]\nencoding = "cp1252"\n[sources.Log]\nauthor = "Lund"\nyear = 1802\ntier = "primary"'
    )
    assert debate("library", "add", write("log.md", "# Log\n\nHe left Ærø.".encode("cp1252"))).err == ""
    assert "Ærø" in debate("library", "search", "left").out


def test_exit_statuses_tell_nothing_done_from_partly_done(debate):
    write("log.txt", LOG)
    for arguments, cause in (
        (["add", "missing.txt"], "missing.txt: No such file"),
        (["add", "log.txt", "--tier", "primery"], 'no tier "primery"'),
        (["list"], "ledger.db"),
        (["remove", "x"], "ledger.db"),
    ):
        refused = debate("library", *arguments)
        assert (refused.status, cause in refused.err, Path("ledger.db").exists()) == (2, True, False)
    partly = debate("library", "add", "missing.txt", "log.txt", "--json")
    assert (partly.status, len(partly.json["added"]), len(partly.json["problems"])) == (3, 1, 1)
    assert debate("library", "remove", "log.txt", "other").status == 2
    assert len(debate("library", "list", "--json").json["documents"]) == 1


@on_both
def test_a_claim_that_nobody_disputes_is_researched_on_request(debate):
    debate("run", write_claims(DISPUTE[:1]))
    assert "the library is empty" in debate("research", "almanac").err
    debate("library", "add", write("log.txt", LOG), *CITATION)
    [before] = debate("export").rows
    done = debate("research", before["id"][:10])
    assert (done.status, "Harbour Log" in done.out.partition("Looked for in the library")[2]) == (0, True)
    assert debate("research", "almanac", "--json").json["results"][0]["score"] > before["score"]
    assert debate("research", "nothing").status == 2


def test_python_takes_paths_and_mappings(orchestrator):
    library = orchestrator.library
    change = library.add(Path(write("log.txt", LOG)), {"id": "note", "text": "A gale."}, {"id": "bad"}, year=-44)
    assert [entry.source.year for entry in change.added] == [-44, -44]
    assert change.problems[0].startswith("document 3: ")
    assert library.add({"id": "note", "text": "A calm."}).removed[0].id == "note"
    assert [(found.source.passage, found.source.year) for found in library.search("calm")] == [("A calm.", None)]
    with pytest.raises(InputError, match="separate arguments"):
        library.add(["log.txt"])


def test_an_agent_gets_a_passage_that_it_can_cite_as_it_is():
    with Orchestrator() as orchestrator:
        assert len(orchestrator.as_tools()) == 3
        orchestrator.library.add(write("log.txt", LOG), author="C. Lund", title="Log", year=1802, tier="primary")
        submit, *_, search = orchestrator.as_tools()
        [hit] = json.loads(search.invoke({"query": "when did Anders die", "limit": 1}))["passages"]
        result = json.loads(submit.invoke(death("3 May 1801", hit["source"], subject="Anders Holm")))
        assert (result["marker"], hit["source"]["locator"]) == ("[V]", "Anders")
        assert json.loads(search.invoke("zeppelin")) == {"passages": [], "note": "Nothing matches."}
        assert "limit" in json.loads(search.invoke({"query": "oil", "limit": 0}))["error"]


def test_the_commands_in_the_docs_print_what_they_show(debate):
    write("log.txt", LOG)
    for session in "".join(blocks("console", [ROOT / "docs/library.md"])).split("$ debate ")[1:]:
        command, *lines = session.splitlines()
        assert debate(*shlex.split(command)).out.splitlines()[-len(lines) :] == lines
