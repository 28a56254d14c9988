"""Folders, bibliographies, and files that cannot be read."""

import random

import pytest

from orchestrator.errors import InputError
from orchestrator.library.files import Upload, read_documents
from tests.library.samples import citation, pdf, tei, word, write

BIBTEX = r"""
@book{holm_lives_1892,
    title = {Lives of the {Pilots} \& Their Boats},
    author = {H{\o}lm, Marta and {Board of Lights, Buoys and Tides}},
    year = {1892},
    file = {Full Text:files/12/lives\: one.txt:text/plain;Cover:files/13/cover.png:image/png},
}
@article{lund1901, title = {Tides}, author = {Lund, C.}, date = {1901-05}}
@book{a, title = {A Long Account of the Winds of the North}, author = {Berg, Ib}, year = 1850}
@book{b, title = {Knots}, author = {Berg, Ib}, year = 1851}
@book{c, title = {Lost}, year = 1852}
"""
RIS = """TY  - BOOK
TI  - Lives of the Pilots
AU  - Holm, Marta
AU  - Lund, C.

PY  - 1892///
L1  - files/12/one.txt
L1  - files/13/two.txt
ER  -
"""


def test_bibtex_cites_its_attachments_and_the_files_named_by_key_or_title():
    write("export/files/12/lives: one.txt", "One.")
    others = {
        "lund1901.txt": "Two.",
        "Berg - 1850 - A Long Account of the Winds of.txt": "Three.",
        "x.md": "# Knots\n\nFour.",
    }
    read = read_documents([write("export/a.bib", BIBTEX), *(write(*other) for other in others.items())])
    assert {document.sections[0].text: citation(document) for document in read.documents} == {
        "One.": ("Marta Hølm; Board of Lights, Buoys and Tides", "Lives of the Pilots & Their Boats", 1892),
        "Two.": ("C. Lund", "Tides", 1901),
        "Three.": ("Ib Berg", "A Long Account of the Winds of the North", 1850),
        "Four.": ("Ib Berg", "Knots", 1851),
    }
    [warning] = read.warnings
    assert 'no document was found for 1 entry of the bibliography ("Lost")' in warning


def test_ris_in_a_folder_cites_each_attachment_once_and_the_user_has_the_last_word():
    for name, text in {
        "a.ris": RIS,
        "files/12/one.txt": "One.",
        "files/13/two.txt": "Two.",
        ".hidden.txt": "No.",
    }.items():
        write(f"export/{name}", text)
    write("export/cover.png", b"\x89PNG")
    read = read_documents(["export"], citation={"year": "1890"})
    assert list(map(citation, read.documents)) == [("Marta Holm; C. Lund", "Lives of the Pilots", 1890)] * 2
    [warning] = read.warnings
    assert warning.endswith("cover.png")
    with pytest.raises(InputError, match="one title cannot be that of 2 documents"):
        read_documents(["export"], citation={"title": "Lives"})


def test_a_title_that_two_entries_share_cites_nothing():
    entries = "@book{a, title={Letters}, author={Holm}}\n@book{b, title={Letters}, author={Lund}}\n@book{c, title={"
    read = read_documents([write("a.bib", entries), write("letters.txt", "So.")])
    assert citation(read.documents[0]) == (None, None, None)
    assert read.problems[0].startswith("a.bib: line 3: ")


def test_an_uploaded_bibliography_reaches_only_the_files_that_came_with_it(tmp_path):
    write("private.txt", "Not for the library.")
    entry = f"@book{{a, title={{Lives}}, file={{{tmp_path}/private.txt;private.txt;files/1/sent.txt}}}}"
    [document] = read_documents([Upload("a.bib", entry.encode()), Upload("sent.txt", b"Sent.")]).documents
    assert (document.source.title, document.sections[0].text) == ("Lives", "Sent.")


def test_two_copies_of_a_text_are_one_document_with_the_fuller_citation():
    read = read_documents([write("a.txt", "So."), write("b.md", "---\ntitle: Log\nyear: 1892\n---\nSo.")])
    assert list(map(citation, read.documents)) == [(None, "Log", 1892)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "Ærø".encode("windows-1252"), "line 1: not UTF-8 text"),
        ("a.txt", b" \n", "there is no text in it"),
        ("a.md", b"---\ntitle: a: b\n---\nSo.", "line 2: the front matter is not YAML"),
        ("a.pdf", b"<html>Please sign in</html>", "is no such file"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj", "damaged PDF"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "old .doc"),
        ("a.epub", b"PK\x03\x04", "zipped file other than Word's"),
        ("a.xml", b"<TEI>\n<p></TEI>", "line 2: not well-formed"),
        ("a.xml", b"<rss/>", "root is <rss>"),
        ("a.xml", tei("<div>" * 300 + "So." + "</div>" * 300), "depth"),
        ("a.html", "<div>" * 3000 + "So.", "depth"),
        ("a.bib", b"No entries.", "there is no entry"),
        ("a.ris", RIS.removesuffix("ER  -\n"), "does not end"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named_with_its_cause_and_costs_no_other(name, content, cause):
    read = read_documents([write(name, content), "missing.txt", write("good.txt", "So.")])
    assert [document.source.name for document in read.documents] == ["good.txt"]
    assert read.problems[0].startswith(f"{name}: ")
    assert cause in read.problems[0]
    assert read.problems[1:] == ["missing.txt: No such file or directory"]


def test_a_damaged_file_gives_a_document_or_a_problem():
    chance = random.Random(1)
    whole = {
        "a.pdf": pdf([(700, 11, "He drowned in 69^3."), (50, 9, "1")], bookmarks=[("A", 0), ("B", 0)]),
        "a.docx": word(("He drowned.", None)),
        "a.xml": tei('<div n="1"><head>A</head><l n="1">So.</l></div>').encode(),
        "a.md": b"---\ntitle: A\nauthor: [B]\n---\n# A\n\nI. So.[^1]\n\nII. <b>So.</b>",
        "a.bib": BIBTEX.encode(),
        "a.ris": RIS.encode(),
    }
    for name, content in whole.items():
        for _ in range(25):
            start = chance.randrange(len(content))
            read = read_documents([Upload(name, content[:start] + content[start + chance.randrange(1, 9) :])])
            assert read.documents or read.problems
