"""The quick ways to a claim give what validation gives."""

import json
import random

import pytest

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
