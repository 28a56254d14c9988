"""A run imports only what it uses."""

import subprocess
import sys
from pathlib import Path

UNUSED = {
    *("pint", "babel", "openpyxl", "onnxruntime", "tokenizers", "psycopg", "fastapi", "langchain"),
    *("orchestrator.models.chat.caller", "orchestrator.panel.model"),
}


def test_a_run_of_plain_triples_loads_no_model_client_and_no_table_of_units():
    Path("claims.csv").write_text("subject,predicate,object\nFram,launch date,1892 (c)\nFram,launch date,1829\n")
    script = (
        "import sys\n"
        "from orchestrator.cli.app import app\n"
        "assert not app(['run', 'claims.csv'], standalone_mode=False)\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    loaded = set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    )
    assert "langgraph" in loaded
    assert loaded & UNUSED == set()
