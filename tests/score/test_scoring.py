import pytest

from tests.support.helpers import cited, death, decide


def score(*claims, **options):
    return decide(*claims, **options)[0].score


@pytest.mark.parametrize(
    ("tier", "base"),
    [
        ("primary", 0.925),
        ("Secondary Academic", 0.825),
        ("llm_high_consensus", 0.775),
        ("secondary-populist", 0.7),
        ("tertiary", 0.6),
        ("llm_conflicting", 0.5),
        ("inference", 0.4),
        ("speculation", 0.2),
    ],
)
def test_a_tier_gives_the_base(tier, base):
    assert score(death("44 BCE", tier=tier)) == base


@pytest.mark.parametrize(
    ("modifier", "expected"),
    [
        ("multiple_sources_agree", 0.65),
        ("archaeological_support", 0.7),
        ("contemporary_source", 0.65),
        ("later_interpretation", 0.55),
        ("primary_ambiguous", 0.5),
        ("weak_consensus", 0.45),
        ("conflicting_sources", 0.4),
    ],
)
def test_a_modifier_counts_once(modifier, expected):
    claims = [death("44 BCE", name, tier="tertiary", modifiers=[modifier] * 2) for name in ("Almanac", "Primer")]
    assert score(*claims) == expected


def test_a_score_stays_within_zero_and_one():
    assert score(death("44 BCE", tier="primary", modifiers=["archaeological_support"])) == 1
    assert score(death("44 BCE", tier="speculation", modifiers=["weak_consensus", "conflicting_sources"])) == 0


@pytest.mark.parametrize(
    ("tier", "nearest"),
    [
        ("primery", "primary"),
        ("Primary source", "primary"),
        ("inscription", "primary"),
        ("secondary", "secondary_academic or secondary_populist"),
        (None, "llm_conflicting"),
    ],
)
def test_an_unknown_tier_counts_half_and_names_the_nearest(tier, nearest):
    [result] = decide(death("44 BCE", tier=tier))
    assert result.score == 0.5
    assert result.warnings[0].endswith(f"the nearest known tier is {nearest}")


def test_a_weak_source_that_agrees_lowers_nothing():
    doubtful = death("44 BCE", cited("Blog", "tertiary"), modifiers=["primary_ambiguous"])
    assert score(death("44 BCE", cited("Suetonius")), doubtful) == 0.925


def test_the_best_source_is_chosen_after_its_modifiers():
    hedged = death("44 BCE", cited("Dio"), modifiers=["primary_ambiguous", "later_interpretation"])
    assert score(hedged, death("44 BCE", cited("Syme", "secondary_academic"))) == 0.825


SYME = {"author": "Ronald Syme", "title": "The Roman Revolution", "year": 1939}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Suetonius", " SUETONIUS."),
        ("Rüpke 2005", "Rupke, 2005"),
        ("Livy 21.3", "Livy 22.14"),
        ("Syme 1939, p. 12", "Syme 1939, pp. 40-41"),
        ("Suetonius, Life of Caesar 82", {"author": "Suetonius", "title": "Life of Caesar", "locator": "81"}),
        (SYME, {"author": "Syme, R.", "title": "Roman Revolution"}),
        (SYME, "Syme 1939"),
        (SYME, "Syme, The Roman Revolution (1939)"),
        (SYME, "Syme, The Roman Revolution, 2nd ed."),
        ("Tacitus, Annals 1.5", "Tac. Ann. 2.7"),
        ("https://www.example.org/caesar/?utm_source=feed#death", {"url": "http://example.org/caesar"}),
        ("doi:10.1000/182", "https://doi.org/10.1000/182"),
        ("Livy", {"name": "Florus", "derived_from": "Livy"}),
        ({"name": "Orosius", "derived_from": "Livy"}, {"name": "Florus", "derived_from": "Livy"}),
    ],
)
def test_one_work_counts_once(one, other):
    assert score(death("44 BCE", one, "Plutarch", tier="primary"), death("44 BCE", other, tier="primary")) == 0.925


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("CIL VI 1284", "CIL VI 1285"),
        ("CIL 6.1284", "CIL 6.1285"),
        ("Witness 1", "Witness 2"),
        ("Badian 1990", "Badian 1992"),
        ({"author": "Suetonius", "title": "Life of Caesar"}, {"author": "Nicolaus", "title": "Life of Caesar"}),
        ("https://example.org/page?id=1", "https://example.org/page?id=2"),
        ({"author": "John Smith", "title": "Rome"}, {"author": "John Brown", "title": "Rome"}),
        ({"title": "Annals", "url": "https://example.org/"}, {"title": "Letters", "url": "https://example.org"}),
        ("史記", "漢書"),
    ],
)
def test_different_works_count_apart(one, other):
    assert score(death("44 BCE", one, other, "Plutarch", tier="primary")) == 0.975


@pytest.mark.parametrize("bridge", [{"name": "Digest", "derived_from": ["Suetonius", "Plutarch"]}, "Life of Caesar"])
def test_a_source_that_fits_two_works_does_not_make_them_one(bridge):
    lives = [{"name": author, "author": author, "title": "Life of Caesar"} for author in ("Suetonius", "Plutarch")]
    assert score(death("44 BCE", *lives, bridge, tier="primary")) == 0.925
    assert score(death("44 BCE", *lives, "Dio", tier="primary"), death("44 BCE", bridge, tier="tertiary")) == 0.975


def test_an_anonymous_guess_that_agrees_lowers_nothing():
    assert score(death("44 BCE", tier="primary"), death("44 BCE", tier="speculation")) == 0.925


def test_a_number_declared_on_a_finer_value_does_not_displace_a_tier():
    assert score(death("44 BCE", cited("Primer", "tertiary")), death("15 March 44 BCE", confidence=0.95)) == 0.6


def test_agents_without_sources_never_make_an_agreement():
    assert score(*(death("44 BCE", tier="tertiary", agent=agent) for agent in "abcd")) == 0.6


def test_a_placeholder_is_no_source():
    assert score(death("44 BCE", "Dio", "Appian", "Unknown", tier="tertiary", confidence="n/a")) == 0.6


def test_the_highest_declared_confidence_is_the_base(orchestrator):
    orchestrator.submit_many([death("44 BCE", confidence=0.7), death("44 BCE", confidence=0.9)])
    [position] = orchestrator.positions()
    assert (position.score, position.breakdown.declared) == (0.9, True)


def test_a_tier_wins_over_a_declared_confidence():
    declared, _ = decide(death("44 BCE", confidence=0.99, agent="a"), death("44 BCE", cited("Primer", "tertiary")))
    assert declared.score == 0.6
    assert any("0.99 is not used" in warning for warning in declared.warnings)


def test_the_breakdown_says_who_supplied_what(orchestrator):
    orchestrator.submit(death("44 BCE", "A", "B", "C", tier="tertiary", modifiers=["weak_consensus"], agent="reader"))
    breakdown = orchestrator.positions()[0].model_dump(mode="json")["breakdown"]
    assert (breakdown["tier"], breakdown["base"], breakdown["by"]) == ("tertiary", 0.6, ["reader"])
    assert [(row["name"], row["value"], row["by"]) for row in breakdown["modifiers"]] == [
        ("weak_consensus", -0.15, ["reader"]),
        ("multiple_sources_agree", 0.05, ["rules"]),
    ]


@pytest.mark.parametrize(
    ("source", "marker"),
    [
        (SYME | {"passage": "He fell in 44 BC."}, "[V]"),
        (SYME | {"paraphrase": True}, "[V]"),
        (SYME, "[~]"),
        ({"name": "Syme", "passage": "He fell in 44 BC."}, "[~]"),
        (SYME | {"paraphrase": True, "tier": "speculation"}, "[~]"),
    ],
)
def test_verified_needs_a_full_citation_and_its_words(source, marker):
    assert decide(death("44 BCE", source, tier="primary"))[0].marker == marker


def test_of_two_equal_sources_the_named_one_gives_the_base(orchestrator):
    orchestrator.submit_many([death("44 BCE", tier="primary"), death("44 BCE", cited("Dio"))])
    assert orchestrator.positions()[0].breakdown.source == "Dio"


def test_a_source_s_modifier_is_credited_to_whoever_declared_it(orchestrator):
    plain = death("44 BCE", cited("Dio"), agent="reader")
    orchestrator.submit_many([plain, plain | {"agent": "dater", "modifiers": ["contemporary_source"]}])
    assert [modifier.by for modifier in orchestrator.positions()[0].breakdown.modifiers] == [("dater",)]
