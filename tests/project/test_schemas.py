"""The published JSON Schemas are those of the models, and hold for real documents."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from orchestrator import ClaimError
from orchestrator.read.validation import take
from schemas.generate import FOLDER, documents
from tests.support.helpers import EXAMPLE, ROOT, death


def validator(name):
    return Draft202012Validator(json.loads((FOLDER / f"{name}.schema.json").read_text(encoding="utf-8")))


def lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def is_taken(claim):
    try:
        take(claim)
    except ClaimError:
        return False
    return True


def test_the_files_are_current():
    published = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.json")}
    assert published == documents(), "a model has changed: run `python schemas/generate.py`"
    for schema in map(json.loads, published.values()):
        Draft202012Validator.check_schema(schema)
        assert all(field.get("description") for field in schema["properties"].values())


def test_the_example_and_all_that_comes_of_it_are_valid(debate, orchestrator):
    debate("run", *EXAMPLE, "--results", "results.jsonl", "--transcripts", "out")
    exported = debate("export", "--all").rows
    unusual = orchestrator.submit_many([{}, death("?")])
    transcripts = [*Path("out").iterdir(), *(ROOT / "transcripts").iterdir()]
    for name, found in {
        "claim": lines(EXAMPLE[0]),
        "result": lines("results.jsonl") + [result.model_dump(mode="json") for result in unusual],
        "position": exported,
        "transcript": [json.loads(path.read_text(encoding="utf-8")) for path in transcripts],
    }.items():
        check = validator(name)
        assert found
        for document in found:
            check.validate(document)
        assert not check.is_valid({})


def test_whatever_is_taken_as_a_claim_is_valid():
    check = validator("claim")
    values = [None, "", "x", "0.5", True, 0, 1, 7, 0.5, [], ["x", 2], [None], [["x"]], {"name": "x"}, [{"own": 1}]]
    fields, of_source = ([*part["properties"], "unknown"] for part in (check.schema, check.schema["$defs"]["Source"]))
    claims = [
        *(
            start | {field: v}
            for start in ({"text": "Rome burned"}, death("44 BCE"))
            for field in fields
            for v in values
        ),
        *(death("44 BCE", {field: value}) for field in of_source for value in values),
    ]
    assert [claim for claim in claims if is_taken(claim) and not check.is_valid(claim)] == []


@pytest.mark.parametrize(
    "claim",
    [
        {"subject": "Caesar", "predicate": "date of death"},
        {"text": ""},
        {"text": "Rome burned", "confidence": 7},
        {"text": "Rome burned", "id": "x" * 501},
        death(["44 BCE", "43 BCE"]),
        death("44 BCE", {"author": ["Dio", "Livy"]}),
    ],
)
def test_a_claim_of_the_wrong_shape_is_neither_taken_nor_valid(claim):
    assert not is_taken(claim)
    assert not validator("claim").is_valid(claim)
