"""Dates, numbers and citations as people and catalogues write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator import Orchestrator
from orchestrator.values.dates.calendars import may_be_one_day
from orchestrator.values.kinds import read_value, relate_values
from orchestrator.values.style import Style
from tests.support.helpers import decide
from tests.support.relating import relation

STYLE = Style(approximate_years=5)


def read(text, kind="date"):
    return read_value(text, kind, STYLE)


def died(value, source, **fields):
    return {"subject": "Ann", "predicate": "date of death", "object": value, "source": source, **fields}


# Spellings of one date, whether or not a date is declared.
DATES = [
    "11 March 1852 | +1852-03-11T00:00:00Z | +1852-03-11T00:00:00Z/11 | +00000001852-03-11T00:00:00Z | 11 MAR 1852",
    "11 March 1852 | INT 11 MAR 1852 (from the will) | @#DGREGORIAN@ 11 MAR 1852 | the eleventh of March 1852",
    "11 March 1852 | 11 marca 1852 | 11 марта 1852 г. | 1852. március 11. | 11 de març de 1852 | 一八五二年三月十一日",
    "March 1852 | +1852-03-00T00:00:00Z | +1852-03-01T00:00:00Z/10 | 1852-03-XX | 1852年3月",
    "AD 1852 | +1852-00-00T00:00:00Z | +1852-01-01T00:00:00Z/9 | 1852-XX-XX | [1852]. | [18]52 | 1825 [i.e. 1852]",
    "44 BCE | -0044-00-00T00:00:00Z | -0044-01-01T00:00:00Z/9",
    "15 March 44 BCE | -0044-03-15T00:00:00Z/11 | -0043-03-15T00:00:00Z | 15 March 44 BC (Julian)",
    "19th century | +1801-00-00T00:00:00Z/7 | +1900-00-00T00:00:00Z/7 | the nineteenth century",
    "c. 1643 | ABT 1643 | Abt. 1643 | EST 1643 | CAL 1643 | 1643~ | 1643% | [1643?] | [ca. 1643] | 164[3?] | 1643-~05",
    "1640s | 164X | 164u | 164- | [164-] | +1640-00-00T00:00:00Z/8",
    "1600-1699 | 16XX | 16-- | [16--] | 16uu",
    "1800-1805 | BET 1800 AND 1805 | FROM 1800 TO 1805 | [between 1800 and 1805] | 1800/1805 | [1800,1802..1805]",
    "1800-1805 | after 1799 and before 1806 | not before 1800, not after 1805 | {1800..1805}",
    "before 1527 | BEF 1527 | by 1526 | [not after 1526] | TO 1526 | ../1526 | [..1526] | 1526 or earlier | pre-1527",
    "after 1540 | AFT 1540 | not before 1541 | [not before] 1541 | FROM 1541 | 1541/.. | [1541..] | 1541 or later",
    "after 30 April 1540 | not before May 1540 | on or after 1 May 1540 | after 30 avril 1540",
    "25 January 1533 | 25 January 1532/3 | 25 JAN 1532/33 | January 25, 1532/1533",
    "7 November 1887 | 26 October 1887 (O.S.) | 26 October 1887 Old Style | 1887-10-26 (Julian calendar)",
    "7 November 1887 | @#DJULIAN@ 26 OCT 1887 | JULIAN 26 OCT 1887 | 7 November 1887 N.S. | 26 October/7 November 1887",
    "7 November 1887 | 7 November [O.S. 26 October] 1887 | 26 October [N.S. 7 November] 1887 | 26 Oct 1887 OS",
    "7 November 1887 | 26 October (O.S.) / 7 November 1887 (N.S.) | 26 октября 1887 (ст. ст.)",
    "22 February 1732 | 11 February 1731/2 O.S. | 11/22 February 1731/2",
    "11 March 1700 | 29 February 1699/00 (O.S.)",
    "before 7 November 1887 | BEF @#DJULIAN@ 26 OCT 1887",
    "AD 1887 | 1887 (O.S.)",
    "9 November 1799 | @#DFRENCH R@ 18 BRUM 8",
    "16 September 2023 | @#DHEBREW@ 1 TSH 5784",
    "15 August 1945 | 昭和20年8月15日 | 1945년 8월 15일",
    "spring 1985 | 1985-21",
    "1801-1850 | first half of the 19th century",
]
SAME = [(kind, row) for row in DATES for kind in ("date", None)] + [
    ("date", "1905 | MCMV | M.DCCCC.V. | nineteen oh five | nineteen hundred and five | ©1905"),
    ("date", "before 300 | <300 | 299 at the latest"),
    (None, "73 | seventy-three | Seventy Three | 73rd | seventy-third | ７３ | 七十三"),
    (None, "35000 | thirty-five thousand | 3.5万 | ３万５０００ | 三万五千 | 3만 5천 | 3.5萬人"),
    (None, "120,000,000 | 1億2000万 | 1.2亿 | one hundred and twenty million"),
    (None, "1205 | one thousand, two hundred and five | 一千二百零五"),
    (None, "2,500,000 | two and a half million | two point five million | 2.5 million"),
    (None, "about 100 km | about a hundred kilometres"),
    (None, "1 m/s | one metre per second | 1 metre per second"),
    (None, "10 legions | ten legions"),
    ("number", "-5 | minus five"),
    ("number", "73 | aged seventy-three | dreiundsiebzig | soixante-treize | setenta y tres"),
]


def test_each_spelling_is_the_same_value():
    misread = [
        (kind, text)
        for kind, row in SAME
        for text in row.split(" | ")
        if (found := read(text, kind)).kind == "unreadable" or found.key != read(row.split(" | ")[0], kind).key
    ]
    assert misread == []


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("4 May 1519", "before 1527", "refines"),
        ("4 May 1527", "before 1527", "conflict"),
        ("4 May 1527", "by 1527", "refines"),
        ("1529", "before c. 1527", "refines"),
        ("after 1540", "before 1527", "conflict"),
        ("after 1500", "before 1527", "perspective"),
        ("50 BCE", "before 44 BCE", "refines"),
        ("1643-05-02", "167X", "conflict"),
        ("25 December 1565", "156X-12-25", "refines"),
        ("AD 1999", "1950S2", "refines"),
        ("5 November 1887", "October 1887 (O.S.)", "refines"),
    ],
)
def test_how_two_dates_relate(one, other, expected):
    assert relate_values(read(one), read(other)).value == expected


def test_a_rounded_number_keeps_its_rounding():
    pairs = [("35,210", "3.5万"), ("2,100,000", "two million"), ("74", "seventy-three")]
    assert [relate_values(read(a, None), read(b, None)).value for a, b in pairs] == ["refines", "refines", "conflict"]


def test_what_only_looks_like_a_date_or_a_number():
    for text in [
        "banana",
        "before lunch",
        "XXXX",
        "../..",
        "+1852-13-00T00:00:00Z",
        "BET 1805 AND 1800",
        "[..]",
        "0000-00-00",
        "mix",
    ]:
        assert read(text).kind == "unreadable", text
    for text in [
        "Three Kings",
        "O",
        "one way",
        "hundreds",
        "Y2000",
        "after 8",
        "千葉",
        "三木",
        "Second Street",
        "MCMV",
    ]:
        assert read(text, None).kind == "text", text
    assert {read(text, None).kind for text in ("<1500", "up to 1500", "est. 1900", "from 300")} == {"number"}


_PIECES = (
    "before |after |not |FROM | TO |BET | AND |@#DJULIAN@ |@#DHEBREW@ |FRENCH_R | (O.S.)|0000|1582|9999|1700|29 |31 |"
    "FEB |ADS |-|-00|-21|/|..|[|]|,|?|~|X|Y|E9|S2|+|T00:00:00Z|/0|/7|/J|万|十|億|〇|0|3|.|winter |early | BCE|one "
)


@given(st.lists(st.sampled_from(_PIECES.split("|")), min_size=1, max_size=7), st.sampled_from([None, "date", "number"]))
def test_no_jumble_of_marks_fails_or_runs_backwards(pieces, kind):
    span = read("".join(pieces), kind).span
    assert span is None or span.first <= span.last


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("25 December 1642", "4 January 1643", True),
        ("25 December 1642", "5 January 1643", False),
        ("25 December 1642 N.S.", "4 January 1643", False),
        ("25 December 1642", "25 December 1642 O.S.", True),
        ("1 May 1960", "14 May 1960", False),
        ("1 May 1500", "11 May 1500", False),
        ("30 January 1648", "30 January 1649", True),
        ("30 June 1648", "30 June 1649", False),
        ("11 February 1731", "22 February 1732", True),
        ("11 February 1731 O.S.", "22 February 1732", True),
        ("-0044-03-15T00:00:00Z", "15 March 44 BCE", True),
    ],
)
def test_two_dates_that_may_be_one_day(one, other, expected):
    assert may_be_one_day(read(one), read(other)) is may_be_one_day(read(other), read(one)) is expected


@pytest.mark.parametrize(
    ("relative", "absolute"),
    [
        ("yesterday", "28 February 1911"),
        ("Three days ago", "26 February 1911"),
        ("last Wednesday", "22 February 1911"),
        ("last month", "February 1911"),
        ("last June", "June 1910"),
        ("two years ago", "1909"),
        ("about ten years ago", "c. 1901"),
        ("the 20th ult.", "20 February 1911"),
        ("before last year", "before 1910"),
    ],
)
def test_a_relative_date_is_counted_from_its_source(relative, absolute):
    results = decide(died(absolute, "Register"), died(relative, {"name": "Letter", "date": "1 March 1911"}))
    assert results[1].decision == "duplicate"


def test_a_relative_date_with_nothing_to_count_from_stands_alone():
    with Orchestrator(":memory:") as o:
        results = o.submit_many(
            [died("4 March 1911", "Register", tier="primary")]
            + [died("yesterday", source, tier="tertiary") for source in ("Letter", "Diary")]
        )
        assert len(list(o.positions())) == 3
    assert "one `date` to count from" in results[1].warnings[0]


@pytest.mark.parametrize("date", ["1911-03-05", 1911, {"date-parts": [[1911]]}])
def test_a_claim_that_was_stored_with_its_date_in_meta_is_the_same_claim(date):
    stored, sent = (died("last year", {"name": "Letter"} | part) for part in ({"meta": {"date": date}}, {"date": date}))
    with Orchestrator(":memory:") as o:
        unnamed, named = ([o.submit(claim | name) for claim in (stored, sent)] for name in ({}, {"id": "a"}))
        assert unnamed[0].claim == unnamed[1].claim
        assert named[1].decision != "invalid"
        assert sum(len(position.claims) for position in o.positions(all=True)) == 2


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("BEF 1527", "AFT 1530", "apart"),
        ("BEF 1505", "AFT 1530", "conflict"),
        ("+1502-00-00T00:00:00Z", "150X", "conflict"),
        ("since 1520", "..", "apart"),
        ("last year", None, "perspective"),
    ],
)
def test_a_period_takes_the_same_forms(start, end, expected):
    office = {"subject": "Ghent", "predicate": "mayor", "exclusive": True}
    known = office | {"object": "Ann", "valid_from": "1500", "valid_to": "1510"}
    assert relation(known, office | {"object": "Bo", "valid_from": start, "valid_to": end}) == expected


def score(sources):
    return float(
        decide(*(died("1802", source, tier="secondary_populist") for source in sources.split(" | ")))[-1].score
    )


@pytest.mark.parametrize(
    "spellings",
    [
        "https://arxiv.org/abs/2101.01234 | arXiv:2101.01234v2 [cs.CL] | https://doi.org/10.48550/arXiv.2101.01234",
        "arxiv.org/abs/hep-th/9901001 | https://arxiv.org/pdf/hep-th/9901001v3.pdf",
        "doi: 10.1002/ab.12 | https://onlinelibrary.wiley.com/doi/full/10.1002/AB.12 | https://doi.org/10.1002%2Fab.12",
        "10.1038/s41586-1 | https://www.nature.com/articles/s41586-1.pdf",
        "PMID: 123456 | https://pubmed.ncbi.nlm.nih.gov/123456/ | https://www.ncbi.nlm.nih.gov/pubmed/123456",
        "PMC123456 | https://www.ncbi.nlm.nih.gov/pmc/articles/PMC123456/pdf/a.pdf",
        "ISBN 0-306-40615-2 | urn:isbn:9780306406157 | https://www.amazon.com/Title/dp/0306406152",
        "https://example.org/a | https://web.archive.org/web/20200101000000id_/http://www.example.org/a",
        "Britannica | Encyclopædia Britannica | Encyclopedia Britanica | Britannica Online | britannica.com",
        "The New York Times | NYT",
        "Journal of Mediaeval Archaeology | Journal of Medieval Archeology",
    ],
)
def test_one_work_under_several_names_is_one_source(spellings):
    assert score(f"A letter | {spellings}") == 0.7


@pytest.mark.parametrize(
    "works",
    [
        "worker 12 | worker 13",
        "Science | Encyclopedia of Science",
        "Encyclopaedia Iranica | Encyclopaedia Judaica",
        "The Times | The New York Times",
        "Ann | Asia News Network",
        "Philips | Phillips",
        "example.com | example.org",
        "arxiv.org/abs/2101.01234 | arxiv.org/abs/2101.01235",
        "https://web.archive.org/web/2020/http://a.org/x | https://web.archive.org/web/2020/http://b.org/x",
    ],
)
def test_works_with_like_names_stay_apart(works):
    assert score(f"A letter | {works}") == 0.75
