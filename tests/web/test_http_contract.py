"""The server keeps to its OpenAPI document, and to its page in the docs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from orchestrator.schema.claim import CLAIM_FIELDS, SOURCE_FIELDS
from orchestrator.testing import ScriptedModel
from tests.support.docs import blocks
from tests.support.helpers import EXAMPLE, ROOT
from tests.support.serving import PATIENCE

PAGE = ROOT / "docs/http.md"
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_the_document_has_every_field_of_a_claim_and_the_page_every_route(serve):
    document = serve().client.get("/openapi.json").json()
    schemas = document["components"]["schemas"]
    assert (set(schemas["NewClaim"]["properties"]), set(schemas["NewSource"]["properties"])) == (
        CLAIM_FIELDS,
        SOURCE_FIELDS,
    )
    assert set(re.findall(r"#/components/schemas/(\w+)", str(document))) == set(schemas)
    assert set(re.findall(r"(/v1/[\w/{}]+|/healthz)`", PAGE.read_text(encoding="utf-8"))) == set(document["paths"])


def test_schemathesis_finds_no_failure(serve, debate):
    debate("run", *EXAMPLE)
    running = serve()
    debated = next(row for row in debate("export").rows if row["debates"])
    real = {
        "get_claim": debated["claims"][0],
        "get_position": debated["id"],
        "get_topic": debated["topic"],
        "get_debate": debated["debates"][0],
        "follow_debate": debated["debates"][0],
    }
    Path("schemathesis.toml").write_text(
        "".join(
            f'[[operations]]\ninclude-operation-id = "{name}"\nparameters = {{ "path.id" = "{key}" }}\n'
            for name, key in real.items()
        )
    )
    options = ["--phases", "examples,fuzzing", "--max-examples", "8", "--seed", "1", "--suppress-health-check", "all"]
    options += ["--header", f"Authorization: Bearer {running.token('reviewer')}"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{running.url}/openapi.json", "-c", CHECKS, *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=5 * PATIENCE)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"Tested: 23\b", done.stdout), done.stdout
    assert debate("verify").status == 0


@pytest.mark.parametrize("model", [None, ScriptedModel()], ids=["built-in panel", "model"])
def test_the_commands_on_the_page_print_what_it_shows(serve, model):
    if missing := [program for program in ("bash", "curl", "jq") if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {' and '.join(missing)}")
    lines = "".join(blocks("console", [PAGE])).splitlines()
    typed = [line.removeprefix("$ ") for line in lines if line.startswith(("$ ", "    "))]
    assert typed[0].startswith("URL=")
    script = "\n".join([f"URL={serve(model=model).url}", *typed[1:]])
    done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout.splitlines() == [line for line in lines if not line.startswith(("$ ", "    "))], done.stderr
