"""The quick ways to a claim give what validation gives."""

import json
import random
from types import MappingProxyType

import pytest

from orchestrator.errors import ClaimError
from orchestrator.read.columns import Columns
from orchestrator.read.plain import plain_claim
from orchestrator.read.validation import take
from orchestrator.schema.claim import Claim

SOURCES = [
    "Livy",
    " ",
    {"name": "Livy", "tier": "primary"},
    {"author": "Syme", "title": "The Roman Revolution", "year": 1939, "locator": "p. 4"},
    {"name": "Dio", "year": "200 CE", "passage": "He fell.", "paraphrase": True},
    {"name": "Zonaras", "derived_from": "Dio; Plutarch", "shelf": [1, {"row": 2.5}]},
    {"name": "Acta", "date": 1, "paraphrase": "in short"},
    {"name": "Acta", "meta": {"date": "1 May 1900"}},
]
EXTRAS = {
    "id": "one",
    "agent": "Zoë",
    "text": "Caesar died.",
    "subject_id": "Q1048",
    "valid_from": -44,
    "modifiers": "weak_consensus; primary_ambiguous",
    "confidence": "100%",
    "exclusive": "x",
    "premises": ["a", "b"],
    "note": {"seen": [1, None]},
}


def test_a_stored_claim_is_restored_as_it_would_be_validated():
    chance = random.Random(1)
    for _ in range(300):
        given = {"subject": "Caesar", "predicate": "died", "object": "44 BCE"}
        given |= dict(chance.sample(sorted(EXTRAS.items()), chance.randrange(6)))
        claim = Claim.model_validate(given | {"sources": chance.sample(SOURCES, chance.randrange(4))})
        stored = json.loads(claim.model_dump_json(exclude_defaults=True))
        restored, validated = Claim.restored(stored), Claim.model_validate(stored)
        assert restored == claim
        assert restored.model_dump_json() == claim.model_dump_json()
        assert restored.model_dump_json(exclude_unset=True) == validated.model_dump_json(exclude_unset=True)


def test_a_copy_of_a_restored_claim_leaves_the_others_alone():
    one, other = (Claim.restored({"text": text, "sources": [{"name": "Livy"}]}) for text in "ab")
    one.model_copy(update={"agent": "x"})
    one.sources[0].model_copy(update={"tier": "primary"})
    one.meta["note"] = 1
    assert (other.model_fields_set, other.sources[0].is_bare, other.meta) == ({"text", "sources"}, True, {})


def test_what_no_claim_has_is_not_restored():
    with pytest.raises(ValueError, match="cannot be made of text, colour"):
        Claim.restored({"text": "a", "colour": "red"})


CELLS = ["a", " b ", "", " ", "NA", "n/a", "é", "\x00", "x;y", '["p", "q"]', "[1] z", "Q42", "x" * 600, "a\nb", None, 1]
KEYS = ["id", "agent", "text", "subject_id", "valid_from", "source", "tier", "modifiers", "meta", "note", "object"]


def outcome(read, given):
    try:
        return read(given)
    except ClaimError as error:
        return str(error)


def rows(count):
    chance = random.Random(2)
    for _ in range(count):
        row = {"subject": "Caesar", "predicate": "died", "object": "44 BCE"}
        row |= {key: chance.choice(CELLS) for key in chance.sample(KEYS, chance.randrange(4))}
        yield row | {"sources": [chance.choice(CELLS)]} if chance.random() < 0.3 else row


def test_a_plain_row_gives_the_claim_and_the_id_that_validation_gives():
    plain = [row for row in rows(3000) if plain_claim(row)]
    assert 500 < len(plain) < 2500
    for row in plain:
        assert take(row) == take(MappingProxyType(row))  # which is not taken for plain


@pytest.mark.parametrize("configured", [{}, {"note": "facet"}, {"tier": "meta"}, {"note": "source"}])
def test_a_record_is_read_alike_with_or_without_a_plan_for_its_columns(configured):
    columns = Columns(configured)
    for row in rows(500):
        assert outcome(columns.of_record(row).claims, row) == outcome(columns.claims, row)


def test_a_note_on_one_claims_source_reaches_no_other_claim():
    take({"text": "a", "source": "Livy"}).sources[0].meta["shelf"] = "B2"
    assert take({"text": "b", "source": "Livy"}).sources[0].meta == {}
