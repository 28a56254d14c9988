import re
from datetime import date, datetime, time, timedelta
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.worksheet.formula import ArrayFormula

HEADER = ["Subject", "Predicate", "Object"]
ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def rewrite_sheet(change, part="sheet1.xml"):
    """For what a spreadsheet program writes and openpyxl does not."""
    with ZipFile("claims.xlsx") as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with ZipFile("claims.xlsx", "w", ZIP_DEFLATED) as new:
        for name, content in parts.items():
            new.writestr(name, change(content) if name.endswith(part) else content)


def test_typed_cells_give_the_claims_of_the_clean_file(debate):
    cells = [
        (date(1920, 4, 3), "mm-dd-yy", "1920-04-03"),
        (date(1920, 4, 1), "mmm-yy", "1920-04"),
        (datetime(1920, 4, 3, 14, 30), "m/d/yy h:mm", "1920-04-03 14:30"),
        (time(9, 5), "h:mm AM/PM", "09:05"),
        (timedelta(hours=26, seconds=7), "[h]:mm:ss", "26:00:07"),
        (1050.0, "General", "1050"),
        (0.1 + 0.2, "0.00", "0.30"),
        (1.834, "0.0", "1.834"),
        (0.5, "0.0%", "50.0%"),
        (1e-7, "0.00E+00", "0.0000001"),
        (9780000000002, "General", "9780000000002"),
        (501, "00000", "00501"),
        (0.07, "0%", "7%"),
        (183, '0" cm"', "183 cm"),
        (True, "General", "true"),
        (1234567, "#,##0,", "1235"),
        (1250000, '0.0,," million"', "1.3 million"),
        (1250000, '[>=1000000]0.00,," million";0', "1.25 million"),
        (125, '[>=1000000]0.00,," million";0', "125"),
        (1200.5, '"$"#,##0.00', "$1200.50"),
        (1200, "#,##0.00\\ [$€-407]", "1200.00 €"),
        (-5, ACCOUNTING, "-$5.00"),
        (0, ACCOUNTING, "$0.00"),
        (-5, "0;[Red]0", "-5"),
        (-0.25, "0%;(0%)", "-25%"),
        (44, '0 "BC"', "44 BC"),
        (-44, '"AD "0;0" BC"', "44 BC"),
        (14, '"AD "0;0" BC"', "AD 14"),
        (-44, '[<0]0" BCE";0" CE"', "44 BCE"),
        (-3, '0" °C"', "-3 °C"),
        (-3, '0" °C";\\-0"°C"', "-3°C"),
        (-3, '0" m";0" m"', "-3 m"),
        (1, '"yes";;"no"', "yes"),
        ("44", '@" BC"', "44 BC"),
        (123456, "000\\-0000", "012-3456"),
        (1.5, "# ?/?", "1.5"),
        (date(1964, 10, 10), 'yyyy"年"m"月"d"日"', "1964-10-10"),
        (date(1964, 10, 1), '[$-411]ggge"年"m"月"', "1964-10"),
        (23660, '[$-411]ggge"年"', "1964"),
        (date(2026, 3, 15), "d-mmm", "15 March"),
        (datetime(1920, 4, 3, 14, 30), "yyyy-mm-dd", "1920-04-03"),
        (time(0, 1, 43, 130000), "mm:ss.00", "00:01:43.13"),
        (timedelta(seconds=9.58), "[h]:mm:ss.000", "00:00:09.580"),
        (datetime(1969, 7, 20, 20, 17, 40, 500000), "yyyy-mm-dd hh:mm:ss.0", "1969-07-20 20:17:40.5"),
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
    assert sorted(row["object"] for row in debate("export", "--all").rows) == sorted(text for _, _, text in cells)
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
    assert "never calculated" in summary["errors"][0]["reason"]
    assert "#REF!" in summary["errors"][1]["reason"]


@pytest.mark.parametrize(("calculated", "ages"), [(False, []), (True, ["0", "0", "0"])])
def test_a_stored_zero_counts_only_if_the_workbook_was_calculated(debate, calculated, ages):
    rows = [["Nero", "age", "=68-68"], ["Otho", "age", ArrayFormula("C3:C4", "=D3:D4")], ["Titus", "age", 0]]
    book = workbook(Claims=[HEADER, *rows, ["Numa", "wife", "Tatia"]])
    book.calculation.fullCalcOnLoad = not calculated
    book.save("claims.xlsx")
    rewrite_sheet(lambda xml: re.sub(rb"</f><v ?/?>(</v>)?", b"</f><v>0</v>", xml))
    summary = debate("run", "claims.xlsx", "--json").json
    assert [row["object"] for row in debate("export").rows if row["predicate"] == "age"] == ages
    assert ["never calculated" in error["reason"] for error in summary["errors"]] == [True] * (3 - len(ages))


@pytest.mark.parametrize(
    ("built_in", "stored", "read"), [(31, 23660, "1964-10-10"), (57, 23651, "1964-10"), (32, 0.5, "12:00")]
)
def test_a_date_format_that_the_file_names_only_by_number(debate, built_in, stored, read):
    book = workbook(Claims=[HEADER, ["Tokyo Olympics", "opening", stored]])
    book["Claims"]["C2"].number_format = "0.00"
    book.save("claims.xlsx")
    rewrite_sheet(lambda xml: xml.replace(b'numFmtId="2"', b'numFmtId="%d"' % built_in), "styles.xml")
    debate("run", "claims.xlsx")
    assert [row["object"] for row in debate("export").rows] == [read]


def test_a_value_that_its_format_hides_is_refused(debate):
    book = workbook(Claims=[HEADER, ["Numa", "wife", "Tatia"], ["Numa", "age", 80]])
    book["Claims"]["C3"].number_format = ";;;"
    book.save("claims.xlsx")
    assert "row 3: Object: its number format hides its value" in debate("run", "claims.xlsx").err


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
