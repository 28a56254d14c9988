"""Times, numbers, identifiers and the clutter round them. The dates themselves are in test_values."""

import subprocess
import sys
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.schema.reading import Reading
from orchestrator.values.kinds import finer_values, read_value, relate_values
from orchestrator.values.numbers.in_prose import quantities_in
from orchestrator.values.numbers.unit_names import UNITS
from orchestrator.values.style import Style
from orchestrator.values.times.reading import times_in
from tests.support.helpers import ROOT, cited, decide, write_claims
from tests.support.relating import relation

STYLE = Style(approximate_years=5)


def claim(value, *sources, **fields):
    return {"subject": "It", "predicate": "value", "object": value, "sources": list(sources), **fields}


def config(kind=None, **formats):
    return {"predicates": {"value": {"values": "one", "kind": kind}}, "formats": formats}


# The kind declared, and spellings of one value.
SAME = [
    (None, "183 cm | 1.83 m | 1,83 metres | 1830MM | 183 cm tall | 1.83 m (6 ft 0 in) | 183 (cm) | 183 cm[1]"),
    (None, "6 ft 0 in | 6'0\" | 6′ 0″ | 6 feet | 72 in | 182.88 cm | 6 ft (183 cm)"),
    (None, "1,200,000 | 1.2 million | 1.2M | 1 200 000 | 1.200.000 | 12,00,000 | 1.2 × 10⁶ | 1.2m people"),
    (None, "5,400 | 5400 (2010 census) | 5,400 inhabitants | 5,400¹ | 5400 in 2010 | 5.4k"),
    (None, "$1.2 billion | US$1.2bn | 1.2 billion dollars | USD 1,200,000,000 | $1200m"),
    (None, "-0.25 | −0,25 | (0.25) | -.25"),
    (None, "12% | 12 per cent | +12.0 %"),
    (None, "100 °C | 212°F | 373.15 K | 100 degrees Celsius | 100℃"),
    (None, "1 km² | 100 ha | 1 sq km | 1 square kilometre"),
    (None, "36 km/h | 10 m/s | 36 kilometres per hour"),
    (None, "90 min | 1h 30m | 1½ hours | 1 hour and 30 minutes"),
    (None, "10-20 km | between 10 and 20 km | 15 ± 5 km | 10,000 to 20,000 m"),
    (None, "about 5000 | ~5,000 | 5000 (approx.) | 4500-5500"),
    (None, "7:10 pm | 19:10 | 19:10:00 | 7.10PM | 19h10 | Thu 7:10 p.m. (estimated)"),
    (None, "2011-12-01 19:10 | Thursday, Dec 1, 2011 at 7:10 PM | 7:10 pm on 1 December 2011"),
    (None, "2011-12-01T19:10:00-05:00 | 2011-12-02T00:10Z | Fri, 02 Dec 2011 00:10:00 GMT"),
    ("time", "7:10 pm | 1910 | 7:10pDec 1 | 12/01/2011 7:10 p.m. | Dec 01 - 7:10pm | 7:10 PM Delayed"),
    ("time", "7:10 pm EST | 00:10 UTC | 4:10 PM (PST) | 01:10+01:00 | 19:10 GMT-5"),
    ("time", "noon | 12 pm | 12:00"),
    ("time", "midnight | 12:00 a.m. | 00:00 | 24:00"),
    ("date", '23 April 1920 | Friday, 23 April 1920 | April 23, 1920 (aged 55)[2] | "23Apr1920" | 19200423'),
    ("date", "23 April 1920 | 1920-04-23 14:30 | d. 23 April 1920, aged 55 | 23 April 1920 in Rome"),
    (None, "44 BC | 44 (BC) | 44 B.C. (assassinated) | 44 BC†"),
    (None, "c. 1920 | 1920 (?) | about 1920 | [1920?]"),
    (None, "0-306-40615-2 | 9780306406157 | ISBN 978 0 306 40615 7 (pbk.)"),
    (None, "10.1000/ABC-1 | doi:10.1000/abc-1 | https://doi.org/10.1000%2Fabc-1"),
    (None, "Q1048 | wd:q1048 | https://www.wikidata.org/wiki/Q1048"),
    ("id", "https://example.org/a/ | http://www.example.org/a | example.org/a"),
    ("id", "CIL VI 1284 | cil vi, 1284 | CIL-VI-1284 (lost)"),
    (None, "Rome | “Rome” | Rome[1] | Rome (disputed)"),
    (None, "J. R. Hale | Hale, J.R."),
    (None, "C12 | c 12 | Gate C-12"),
    (None, "34 | Gate 34"),
    ("id", "B12 | gate b-12 | Gate: B12 (changed)"),
    ("number", "-0.25 | ▼ 0.25 | down 0.25 | 0.25-"),
    ("number", "$1.2B | $1,200 MM | 1,2 Mrd. $ | ▲$1.2bn"),
    ("time", "22:55 | 10:55 at night | 10:55 PM (+00:30)"),
    (None, "1920-03-23 | 23. März 1920 | 23 de marzo de 1920 | 23-mrt-1920 | 1920. 03. 23."),
    ("date", "April 1920 | 1920-04-00 | avr. 1920"),
    ("date", "15 March 44 BC | 44 BC, March 15"),
]


@pytest.mark.parametrize(("kind", "spellings"), SAME)
def test_the_spellings_of_a_value_are_one_position(kind, spellings):
    results = decide(*(claim(value, cited("Dio")) for value in spellings.split(" | ")), config=config(kind))
    assert [result.decision for result in results[1:]] == ["duplicate"] * (len(results) - 1)
    assert not any(result.warnings for result in results)


# The kind declared, the finer or stronger value, the other, and their relation.
PAIRS = [
    (None, "183 cm", "1.8 m", "refines"),
    (None, "183 cm", "6 ft 0 in", "refines"),
    (None, "176 lb", "80 kg", "refines"),
    (None, "1,234,567", "1.2 million", "refines"),
    (None, "3.14159", "3.14", "refines"),
    (None, "5200", "about 5000", "refines"),
    (None, "5200", "over 5,000", "refines"),
    (None, "1.5 million", "1-2 million", "refines"),
    (None, "$45.20", "45.20", "refines"),
    (None, "183 cm", "170 cm", "conflict"),
    (None, "183 cm", "180 cm", "conflict"),
    (None, "170 cm", "6 ft", "conflict"),
    (None, "1 mph", "2 mph", "conflict"),
    (None, "20 °C", "20 °F", "conflict"),
    (None, "5001", "5000", "conflict"),
    (None, "1921", "1920", "conflict"),
    (None, "1,234,567", "1,200,000", "conflict"),
    (None, "-5%", "5%", "conflict"),
    (None, "1,000 men", "2000 men", "conflict"),
    (None, "C1", "C2", "conflict"),
    (None, "C", "C++", "conflict"),
    ("text", "2-1", "1-2", "conflict"),
    ("text", "1.5", "15", "conflict"),
    ("text", "A-", "A", "conflict"),
    (None, "Ronald Syme", "Syme, Ronald", "perspective"),
    (None, "Ann Lee; Bo Ray; Cy Fox", "Cy Fox, Ann Lee and Bo Ray", "perspective"),
    (None, "Zürich", "Zurich", "duplicate"),
    (None, "St. Louis", "St Louis", "duplicate"),
    ("text", "Gate B12", "B 12", "perspective"),
    (None, "183 cm", "83 kg", "perspective"),
    (None, "183 cm", "170", "perspective"),
    (None, "$5", "€6", "perspective"),
    (None, "12%", "0.12", "perspective"),
    (None, "10-20 km", "15-30 km", "perspective"),
    ("number", "5 stadia", "6 leagues", "perspective"),
    (None, "19:10:30", "7:10 pm", "refines"),
    (None, "7:10 pm EST", "19:10", "refines"),
    (None, "00:30", "11 pm to 1 am", "refines"),
    (None, "7:10 pm", "about 7 pm", "refines"),
    (None, "2011-12-01 19:10", "1 December 2011", "refines"),
    (None, "7:10 pm", "7:11 pm", "conflict"),
    (None, "7:10 pm", "7:10 am", "conflict"),
    (None, "7:10 pm EST", "7:10 pm PST", "conflict"),
    (None, "2011-12-01 19:10", "2011-12-02 19:10", "conflict"),
    (None, "7:10 pm", "7:10", "perspective"),
    (None, "7:10 pm ET", "4:10 pm PT", "perspective"),
    (None, "Dec 1 7:10 pm", "Dec 2 7:10 pm", "perspective"),
    ("date", "November 1914", "late 1914", "refines"),
    ("date", "early 2nd century", "late 2nd century", "conflict"),
    ("id", "007", "7", "conflict"),
    ("id", "1.23", "12.3", "conflict"),
    ("id", "0-306-40615-2", "0-306-40615-3", "conflict"),
    ("id", "1-23", "12-3", "perspective"),
    (None, "007", "7", "perspective"),
    (None, "12B", "14C", "conflict"),
    (None, "12 Monkeys", "Brazil", "conflict"),
    (None, "Cornelia (407)", "Cornelia (408)", "conflict"),
    (None, "Paris (Texas)", "Paris", "refines"),
    (None, "Paris (Texas)", "Paris (France)", "perspective"),
    (None, "J. Hale", "Mary Stone", "conflict"),
]


@pytest.mark.parametrize(("kind", "one", "other", "expected"), PAIRS)
def test_values_compare_by_meaning(kind, one, other, expected):
    assert relation(claim(one), claim(other), config(kind)) == expected


@pytest.mark.parametrize(
    ("kind", "good", "bad", "cause"),
    [
        ("time", "7:10 pm", "25:70", "cannot be read as a time"),
        ("time", "7:10 pm", "before 9 pm", "cannot be read as a time"),
        ("number", "5", "a handful", "cannot be read as a number"),
        ("number", "5", "1,2,3", "cannot be read as a number"),
        ("number", "5 m", "5 m**9**9**9", "cannot be read as a number"),
        ("id", "A1", "#", "cannot be read as an identifier"),
        ("date", "1920", "7419", "spreadsheet"),
        ("date", "1920", "23/04/20", "no century"),
        ("date", "1920", "1921 (or never)", "cannot be read as a date"),
        ("date", "1921", "03/04/1920", '[formats], set dates = "day-first"'),
        (None, "05/06/1921", "03/04/1920", '[formats], set dates = "day-first"'),
    ],
)
def test_what_cannot_be_read_is_kept_with_the_cause(kind, good, bad, cause):
    weak, unread = decide(claim(good, tier="inference"), claim(bad, cited("Dio")), config=config(kind))
    assert (weak.status, unread.decision) == ("provisional", "additive")
    assert cause in unread.warnings[0]


@pytest.mark.parametrize(
    ("formats", "written", "meant"),
    [
        ({"dates": "day-first"}, "03/04/1920", "3 April 1920"),
        ({"dates": "month-first"}, "03/04/1920", "4 March 1920"),
        ({"dates": "month-first"}, "23.04.1920", "23 April 1920"),
        ({"dates": "day-first"}, "03/04/1920 - 05/04/1920", "3-5 April 1920"),
        ({"dates": "day-first"}, "03/04/1920 19:10", "1920-04-03T19:10"),
        ({"decimal": ","}, "1,830 m", "183 cm"),
        ({"decimal": ","}, "1.234", "1234"),
        ({}, "1,234", "1234"),
    ],
)
def test_formats_settle_what_could_be_read_in_two_ways(formats, written, meant):
    assert relation(claim(written), claim(meant), config(**formats)) == "duplicate"


@pytest.mark.parametrize(("order", "expected"), [("day-first", "apart"), ("month-first", "conflict")])
def test_formats_apply_to_periods(order, expected):
    first, second = claim("Ann", valid_to="15 March 1920"), claim("Bob", valid_from="03/04/1920")
    assert relation(first, second, config(dates=order)) == expected


def test_a_file_of_ambiguous_dates_gets_one_warning(debate):
    claims = [claim(f"0{day}/11/1920", cited("Dio"), subject=f"Ship {day}") for day in range(1, 6)]
    [warning] = debate("run", write_claims(claims), "--json").json["warnings"]
    assert "line 1 and 4 more" in warning


@pytest.mark.parametrize(
    ("one", "other", "said"),
    [
        ("183 cm", "1.70 m", "7.6% more"),
        ("18.3 m", "183 cm", "decimal point moved"),
        ("over 2 m", "5 ft", "no figure fits both"),
        ("11:50 pm EST", "12:05 am EST", "15 minutes apart"),
        ("7:10 am", "19:10", "twelve hours apart"),
    ],
)
def test_a_debate_names_the_difference_and_replays(argued, one, other, said):
    _, transcript = argued(claim(one, cited("Dio")), claim(other, cited("Livy")), config=config())
    assert said in str(transcript)


def test_numbers_stored_without_their_rounding_still_conflict():
    assert relate_values(Reading(kind="number", key="1.83"), Reading(kind="number", key="1.8")) == "conflict"


def test_every_listed_unit_converts():
    assert all(read_value(f"2 {unit}", "number", STYLE).amount.dimension for unit in UNITS if unit != "B")  # billion


def test_a_run_without_units_does_not_load_pint():
    claims = [claim(value) for value in ("$5 million", "10 legions", "12%", "7:10 pm", "44 BC")]
    code = f"import sys; from tests.support.helpers import decide; decide(*{claims}); print('pint' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "False"


def test_numbers_and_times_are_found_in_prose():
    prose = "At 10:30 pm 10 legions, 5 in all of 1.83 metres, cost $1.2 million (12%) for 7 a day in the 1920s."
    found = {prose[start:end]: reading for (start, end), reading in quantities_in(prose, STYLE)}
    assert list(found) == ["10", "5", "1.83 metres", "$1.2 million", "12%", "7"]
    assert found["1.83 metres"].key == read_value("183 cm", None, STYLE).key
    assert [prose[start:end] for (start, end), _ in times_in(prose, STYLE)] == ["10:30 pm"]


def test_the_index_finds_each_refinement_once_and_in_one_direction():
    values = [value for _, spellings in SAME for value in spellings.split(" | ")]
    values += [value for _, *pair, _ in PAIRS for value in pair] + ["John Hale", "Dr. John Hale"]
    readings = {reading.key: reading for reading in (read_value(value, None, STYLE) for value in values)}.values()
    found = sorted(sorted((coarse, fine)) for coarse, keys in finer_values(readings).items() for fine in keys)
    pairs = combinations(readings, 2)
    assert found == sorted(sorted((a.key, b.key)) for a, b in pairs if relate_values(a, b) == "refines")


PIECES = "0|1|5|12|30|000|2011|.|,|:|-|/| |(|)|m|ft|'|°C|%|$|k|e|pm|UTC|+|±|about |over | to |Dec|½|²|٤|x|per "
scraps = st.lists(st.sampled_from(PIECES.split("|")), max_size=7).map("".join)


@given(scraps, scraps, st.sampled_from([None, "date", "time", "number", "id", "text"]))
def test_any_two_values_relate_the_same_either_way_and_once_stored(one, other, kind):
    a, b = read_value(one, kind, STYLE), read_value(other, kind, STYLE)
    assert Reading.model_validate_json(a.model_dump_json()) == a
    assert relate_values(a, b) == relate_values(b, a)
