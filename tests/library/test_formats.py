"""PDF, Word, TEI and JSON Lines."""

import json

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from orchestrator.library.files import read_documents
from tests.library.samples import citation, located, pdf, read_one, tei, word, write

FULL = "The pilots of the northern coast were paid by the foot of"


def printed(folio, *lines, note=""):
    body = [(700 - 14 * index, 11, line) for index, line in enumerate(lines)]
    return [(760, 9, "LIVES OF THE PILOTS"), *body, *[(90, 8, note)] * bool(note), (50, 9, str(folio))]


def test_a_pdf_is_cited_by_its_printed_pages_without_heads_notes_or_their_marks():
    pages = (
        printed(41, FULL, "draught. Anders drowned in 69^3 while he was leaving the har-", note="3 Others say 70."),
        printed(42, "bour at night. His boat was sold."),
        printed(43, "Berit kept the light."),
    )
    document = read_one("a.pdf", pdf(*pages, info="/Title(Pilots)/Author(Marta Holm)/CreationDate(D:2020)"))
    assert located(document) == [
        ("p. 41", None, f"{FULL} draught. Anders drowned in 69 while he was leaving the harbour at night."),
        ("p. 42", None, "His boat was sold."),
        ("p. 43", None, "Berit kept the light."),
    ]
    assert citation(document) == ("Marta Holm", "Pilots", None)


def test_a_pdfs_labels_and_bookmarks_say_where_and_of_whom():
    pages = (
        [(700, 11, "Anders"), (680, 11, "He drowned."), (660, 11, "Berit"), (640, 11, "She did not.")],
        [(700, 11, "She sailed.")],
    )
    labels = "/PageLabels<</Nums[0<</S/r/St 9>>1<</S/D>>]>>"
    assert located(read_one("a.pdf", pdf(*pages, catalog=labels, bookmarks=[("Anders", 0), ("Berit", 0)]))) == [
        ("p. ix", "Anders", "He drowned."),
        ("p. ix", "Berit", "She did not."),
        ("p. 1", "Berit", "She sailed."),
    ]


@pytest.mark.parametrize("title", ["Microsoft Word - draft3", "untitled", "scan0001", "pilots_final", "a.docx", ""])
def test_properties_that_nobody_filled_in_are_no_citation(title):
    document = read_one("a.pdf", pdf([(700, 11, "He drowned.")], info=f"/Title({title})/Author(Karen Typist)"))
    assert (*citation(document), document.source.name) == (None, None, None, "a.pdf")


def test_a_scan_is_refused_with_the_reason_and_a_part_of_one_is_named():
    stamp = [(20, 8, "Scanned by the town library")]
    read = read_documents([write("a.pdf", pdf([], [])), write("b.pdf", pdf(stamp, stamp, stamp))])
    assert [problem.partition(",")[0] for problem in read.problems] == [f"{n}.pdf: is a PDF with no text" for n in "ab"]
    [warning] = read_documents([write("c.pdf", pdf([(700, 11, "He drowned.")], []))]).warnings
    assert "no text on 1 page of 2 (p. 2)" in warning


def test_word_is_read_with_its_changes_accepted():
    def change(document):
        for tag, part, text in (("del", "delText", "1802"), ("ins", "t", "1801.")):
            run = f"<w:{tag} {nsdecls('w')}><w:r><w:{part}>{text}</w:{part}></w:r></w:{tag}>"
            document.paragraphs[-1]._p.append(parse_xml(run))
        for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Born", "1728"), strict=True):
            cell.text = text

    paragraphs = ("Pilots", "Title"), ("Anders", "Heading 1"), ("He drowned in ", None)
    document = read_one("a.docx", word(*paragraphs, change=change, author="Karen Typist"))
    assert located(document) == [("Anders", "Anders", "He drowned in 1801.\nBorn; 1728")]
    assert citation(document) == (None, "Pilots", None)
    assert citation(read_one("b.docx", word(*paragraphs, title="Lives", author="M. Holm"))) == (
        "M. Holm",
        "Lives",
        None,
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            '<div type="edition" n="urn:cts:x"><div n="1"><head>BOOK I</head><div n="41"><head>ANDERS</head><p>He '
            "<note>Or not.</note>dro-\nwned <choice><sic>ni</sic><corr>in</corr></choice> the har<lb break='no'/>bour"
            "<app><lem>.</lem><rdg>!</rdg></app></p><p>So.</p></div>"
            '<div type="commentary"><p>Doubtful.</p></div></div></div>',
            [("1.41", "Anders", "He drowned in the harbour.\nSo.")],
        ),
        (
            '<div n="2"><p><milestone unit="chapter" n="3"/>One. <milestone unit="chapter" n="4"/>Two.</p></div>',
            [("2.3", None, "One."), ("2.4", None, "Two.")],
        ),
        ('<pb n="7"/><p>One.</p><pb n="8"/><p>Two.</p>', [("p. 7", None, "One."), ("p. 8", None, "Two.")]),
        ('<div n="6"><l n="21">Sing,</l><l>pilot.</l></div>', [("6.21 ff.", None, "Sing, pilot.")]),
        ('<div><head>Berit</head><div n="2"><p>She sailed.</p></div></div>', [("Berit 2", "Berit", "She sailed.")]),
    ],
)
def test_tei_is_located_as_it_divides_itself(body, expected):
    assert located(read_one("a.xml", tei(body))) == expected


def test_tei_takes_the_year_of_writing_then_that_of_the_edition_and_never_that_of_the_file():
    header = """<fileDesc><titleStmt><title>Annals</title><author><forename>Marta</forename><surname>Holm</surname>
        </author></titleStmt><publicationStmt><date>2001</date></publicationStmt>{}</fileDesc>{}"""
    edition = "<sourceDesc><bibl><date>1864</date></bibl></sourceDesc>"
    written = '<profileDesc><creation><date when="0109"/></creation></profileDesc>'
    for parts, year in ((("", ""), None), ((edition, ""), 1864), ((edition, written), 109)):
        read = read_documents([write("a.xml", tei("<p>So.</p>", header.format(*parts)))])
        assert citation(read.documents[0]) == ("Marta Holm", "Annals", year)
        assert any("printed edition" in warning for warning in read.warnings) == (year == 1864)


def test_tei_reads_its_own_entities_and_opens_no_other_file(tmp_path):
    write("other.txt", "kept apart")
    write("other.dtd", '<!ENTITY far "kept apart">')
    doctype = f"""<!DOCTYPE TEI SYSTEM "{(tmp_path / "other.dtd").as_uri()}" [<!ENTITY ship "Fram">
        <!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>"""
    read = read_documents([write("a.xml", tei("<p>C&aelig;sar&mdash;&ship; &other; &far;</p>", doctype=doctype))])
    assert read.documents[0].sections[0].text == "Cæsar—Fram � �"
    assert "&far; and &other;" in read.warnings[0]


def test_each_bad_line_of_json_is_named_and_the_others_are_kept():
    good = {"id": 7, "Title": "Log", "authors": ["A", "B"], "year": "1892", "text": "So.", "locator": 3, "shelf": "x"}
    bad = [{"title": "No text"}, {"text": "No name."}, {"id": 7, "text": "Other."}, {"title": ["a"], "text": "So?"}, []]
    read = read_documents([write("a.jsonl", "\n".join([json.dumps(good), "{oops", *map(json.dumps, bad)]))])
    [document] = read.documents
    assert (document.id, *citation(document), document.source.meta) == ("7", "A; B", "Log", 1892, {"shelf": "x"})
    assert located(document) == [("3", None, "So.")]
    causes = ["not valid JSON", 'under "text"', '"title" or an "id"', "at a.jsonl, line 1", "title:", "is an object"]
    for line, (problem, cause) in enumerate(zip(read.problems, causes, strict=True), 2):
        assert problem.startswith(f"a.jsonl, line {line}: ")
        assert cause in problem
