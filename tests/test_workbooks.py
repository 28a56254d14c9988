import re
from datetime import date, datetime, time, timedelta
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

HEADER = ["Subject", "Predicate", "Object"]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def rewrite_sheet(change):
    """For what a spreadsheet program writes and openpyxl does not."""
    with ZipFile("claims.xlsx") as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with ZipFile("claims.xlsx", "w", ZIP_DEFLATED) as new:
        for name, content in parts.items():
            new.writestr(name, change(content) if name.endswith("sheet1.xml") else content)


def test_typed_cells_give_the_claims_of_the_clean_file(debate):
    cells = [
        (date(1920, 4, 3), "mm-dd-yy", "1920-04-03"),
        (date(1920, 4, 1), "mmm-yy", "1920-04"),
        (datetime(1920, 4, 3, 14, 30), "m/d/yy h:mm", "1920-04-03 14:30"),
        (time(9, 5), "h:mm AM/PM", "09:05"),
        (timedelta(hours=26, seconds=7), "[h]:mm:ss", "26:00:07"),
        (1050.0, "General", "1050"),
        (0.1 + 0.2, "0.00", "0.3"),
        (1e-7, "0.00E+00", "0.0000001"),
        (9780000000002, "General", "9780000000002"),
        (501, "00000", "00501"),
        (0.07, "0%", "7%"),
        (183, '0" cm"', "183 cm"),
        (True, "General", "true"),
    ]
    rows = [["Nero", f"p{number}", value, 0.85] for number, (value, _, _) in enumerate(cells)]
    book = workbook(Claims=[["Facts of Rome"], [], [*HEADER, "Confidence"], *rows])
    for number, (_, shown, _) in enumerate(cells, 4):
        book["Claims"].cell(number, 3).number_format = shown
        book["Claims"].cell(number, 4).number_format = "0%"
    book.save("claims.xlsx")
    clean = "".join(f"Nero,p{number},{text},0.85\n" for number, (_, _, text) in enumerate(cells))
    Path("clean.csv").write_text(f"subject,predicate,object,confidence\n{clean}")
    summary = debate("run", "clean.csv", "claims.xlsx", "--json").json
    assert (summary["claims"], summary["new_claims"]) == (2 * len(cells), len(cells))


def test_a_number_cell_is_the_same_number_under_decimal_commas(debate):
    workbook(Claims=[HEADER, ["Nero", "height", 1.834], ["Nero", "height", "1,8340"]]).save("claims.xlsx")
    Path("claims.json").write_text('{"subject": "Nero", "predicate": "height", "object": 1.834}')
    Path("debate.toml").write_text('[formats]\ndecimal = ","')
    debate("run", "claims.xlsx", "claims.json")
    assert len(debate("export").rows) == 1


def test_every_sheet_is_read_or_named(debate):
    book = workbook(
        Notes=[["Compiled in spring"]],
        Kings=[HEADER, ["Numa", "wife", "Tatia"], [], ["Tullus", None, "Rome"]],
        Sayings=[[None, "Text"], [None, "Rome burned"]],
        Old=[HEADER, ["Remus", "wife", "Nobody"]],
        Empty=[],
    )
    book["Old"].sheet_state = "hidden"
    book.save("claims.xlsx")
    finished = debate("run", "claims.xlsx", "--json")
    [error] = finished.json["errors"]
    assert (finished.status, finished.json["claims"], error["sheet"], error["line"]) == (3, 2, "Kings", 4)
    assert 'claims.xlsx, sheet "Kings", row 4: ' in finished.err
    assert re.findall(r'sheet "(\w+)" was left out', finished.err) == ["Notes", "Old"]


def test_a_cell_merged_downwards_speaks_for_each_row(debate):
    book = workbook(Claims=[["Kings"], HEADER, ["Numa", "wife", "Tatia"], [None, "home", "Cures"]])
    book["Claims"].merge_cells("A1:C1")
    book["Claims"].merge_cells("A3:A4")
    book.save("claims.xlsx")
    assert debate("run", "claims.xlsx").status == 0
    assert [position["subject"] for position in debate("export").rows] == ["Numa", "Numa"]


def test_a_formula_gives_its_stored_result_or_an_error(debate):
    rows = [["Nero", "age", "=68-37"], ["Otho", "age", "=69-32"], ["Galba", "age", "#REF!"], ["Titus", "age", "#N/A"]]
    workbook(Claims=[HEADER, *rows]).save("claims.xlsx")
    rewrite_sheet(lambda xml: re.sub(rb"(<f>68-37</f>)<v ?/?>(</v>)?", rb"\1<v>31</v>", xml))
    summary = debate("run", "claims.xlsx", "--json").json
    assert [position["object"] for position in debate("export").rows] == ["31"]
    assert summary["skipped"] == 1
    assert "no stored result" in summary["errors"][0]["reason"]
    assert "#REF!" in summary["errors"][1]["reason"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: xml + b" " * 30_000_000, "bytes when unpacked"),
        (lambda xml: xml.replace(b'<row r="2"', b'<row r="99999999999"'), "1,048,576 rows"),
        (lambda xml: xml.replace(b'r="C2"', b'r="XFD2"'), "2,000 columns"),
        (lambda xml: xml[:-60], "damaged"),
    ],
)
def test_a_workbook_that_is_too_large_or_damaged_is_refused(debate, change, message):
    workbook(Claims=[HEADER, ["Numa", "wife", "Tatia"]]).save("claims.xlsx")
    rewrite_sheet(change)
    refused = debate("run", "claims.xlsx")
    assert (refused.status, message in refused.err, Path("ledger.db").exists()) == (2, True, False)
