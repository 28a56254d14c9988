"""Errors that a user can put right. Each message names the cause and the place."""

# As in pyproject.toml. The packages are named, because the project may have come from a wheel or a URL, and no index.
EXTRAS = {
    "anthropic": ["langchain-anthropic>=1.9,<2"],
    "bedrock": ["langchain-aws>=1.10,<2"],
    "gemini": ["langchain-google-genai>=4.6,<5", "google-genai>=3.12"],
    "mistral": ["langchain-mistralai>=1.2,<2"],
    "ollama": ["langchain-ollama>=1.2,<2"],
    "openai": ["langchain-openai>=1.8,<2"],
    "openrouter": ["langchain-openrouter>=0.2.9,<1"],
    "parquet": ["pyarrow>=17"],
    "rdf": ["pyoxigraph>=0.5"],
    "postgresql": ["psycopg[binary]>=3.2,<4"],
    "cluster": ["psycopg[binary]>=3.2,<4", "temporalio>=1.20,<2"],
}


def needs_extra(extra: str) -> str:
    return f"needs the {extra} extra: pip install " + " ".join(f'"{package}"' for package in EXTRAS[extra])


class OrchestratorError(Exception):
    """Base of every error that this package raises on purpose."""


class ClaimError(OrchestratorError, ValueError):
    """One claim cannot be taken."""


class InputError(OrchestratorError):
    """A file cannot be read or written, or an id names nothing."""


class UnknownId(InputError):
    """An id, name or number names nothing in the ledger."""


class InvalidAct(InputError):
    """A person's act is badly formed, whatever the ledger holds."""


class CannotBeDone(InputError):
    """A person's act makes no sense as the ledger stands."""


class SettingsError(OrchestratorError):
    """The configuration, a rubric or another settings file has a mistake."""


class LedgerError(OrchestratorError):
    """The ledger cannot be opened, read or written."""


class DamagedLedger(LedgerError):
    """The ledger does not hold what was written to it. Trying again will not help."""


class BadReply(OrchestratorError):
    """A model's reply cannot be used. The message is sent back to the model."""


class ModelsUnavailable(OrchestratorError):
    """A text model cannot be had. What needs it is left pending."""


class JobError(OrchestratorError):
    """A cluster cannot be reached, or cannot do a job."""
