"""The experts' checks, which hold a position against what is undisputed. A user's own imports these names."""

from orchestrator.checks.check import Assertion, Check, Known, Objection, check

__all__ = ["Assertion", "Check", "Known", "Objection", "check"]
