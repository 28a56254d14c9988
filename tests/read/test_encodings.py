"""Text is UTF-8 unless its encoding is named."""

import re
from pathlib import Path

import pytest

from tests.support.uploading import HEADER, finished, onwards, text_of, upload

NAMES = [("Łódź", "windows-1250"), ("Тверь", "windows-1251"), ("Besançon", "windows-1252"), ("京都", "cp932")]


def table(town):
    return f"{HEADER}Ann,home,York\r\nBea,home,{town}\r\n"


def homes(debate):
    return {position["object"] for position in debate("export").rows}


@pytest.mark.parametrize(("town", "encoding"), [*NAMES, ("Łódź", "utf-16"), ("Bath", "utf-16-le")])
def test_a_file_is_refused_until_its_encoding_is_named(debate, town, encoding):
    Path("homes.csv").write_bytes(table(town).encode(encoding))
    refused = debate("run", "homes.csv")
    assert (refused.status, Path("ledger.db").exists()) == (2, False)
    assert f"homes.csv: line {1 if 'utf' in encoding else 3}: not UTF-8" in refused.err
    assert all(way in refused.err for way in ("save the file as UTF-8", "--encoding", "[formats]"))
    assert debate("run", "homes.csv", "--encoding", encoding).status == 0
    assert homes(debate) == {"York", town}


def test_a_configured_encoding_garbles_no_file_in_utf_8(debate):
    Path("old.csv").write_bytes(table("Тверь").encode("cp1251"))
    Path("marked.csv").write_bytes(table("Псков").encode("utf-8-sig"))
    Path("new.csv").write_bytes(table("Орёл").encode())
    assert 'encoding = "cp1251"' in debate("init", "old.csv", "--encoding", "cp1251").out
    assert debate("run", "old.csv", "marked.csv").status == 0
    assert "pass --encoding utf-8" in debate("run", "new.csv").err
    assert debate("run", "new.csv", "--encoding", "utf-8").status == 0
    assert homes(debate) == {"York", "Тверь", "Псков", "Орёл"}


@pytest.mark.parametrize("command", ["init", "check", "grade"])
def test_no_other_command_guesses(debate, command):
    Path("notes.md").write_bytes("[~] One\r[~] Łódź".encode("cp1250"))
    assert "notes.md: line 2: not UTF-8" in debate(command, "notes.md").err
    for name in ("klingon", "hex"):
        assert f'no encoding "{name}"' in debate(command, "notes.md", "--encoding", name).err


@pytest.mark.parametrize("name", ["debate.toml", "NOTATION.md"])
def test_settings_are_utf_8(debate, name):
    Path("homes.csv").write_text(table("Bath"))
    Path(name).write_bytes("\n# Café".encode("cp1252"))
    refused = debate("run", "homes.csv", "--encoding", "cp1252")
    assert (refused.status, f"{name}: line 2: not UTF-8 text; save the file as UTF-8\n" in refused.err) == (2, True)


def test_the_upload_page_asks_with_a_preview(serve, debate):
    running = serve()
    for town, encoding in [*NAMES, ("Győr", "utf-16")]:
        stored = running.engine.ledger.head()
        asked = upload(running, table(town).encode(encoding))
        assert re.search(rf"Bea,home,{town} [\w ]+ {encoding} Use this", text_of(asked))
        running.post_form(f"{asked.url.path}/encoding", {"encoding": "unicode_escape"})
        assert running.engine.ledger.head() == stored
        running.post_form(f"{asked.url.path}/encoding", {"encoding": encoding})
        assert "Read 2 rows" in text_of(onwards(running, finished(running.client, asked.url.path)))
    assert homes(debate) == {"York", "Győr", *(town for town, _ in NAMES)}
