"""The names that users' programs rely on. `python -m tests.support.surface` records additions in `surface.txt`.

Only names, order and plain defaults are kept, since how a type prints depends on the version of Python.
"""

import dataclasses
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

from pydantic import BaseModel
from typer.main import get_command

import orchestrator
from orchestrator import testing
from orchestrator.api import Recommendation
from orchestrator.cli.app import app
from orchestrator.cli.console import Exit
from orchestrator.explain.summary import Summary
from orchestrator.schema.calls import Usage
from orchestrator.schema.config import Config
from orchestrator.schema.evidence import GradeReport
from orchestrator.schema.links import Comparison, Relation
from orchestrator.schema.outcome import PositionRecord
from orchestrator.schema.rubric import Rubric
from orchestrator.services.engine import Engine
from orchestrator.services.setup import ModelChoice
from orchestrator.tools.toolkit import toolkit
from orchestrator.web.app import create_app

SNAPSHOT = Path(__file__).with_name("surface.txt")
HEADER = """\
# The public surface. Add to it with `python -m tests.support.surface`. To remove an item is to break programs.
# A number is an argument's place, and ! marks what a caller has to give.
"""
# Not exported by name, but returned by what is, printed by `debate run --json`, or read from a user's file.
_OTHER_MODELS = (PositionRecord, Comparison, GradeReport, Usage, Summary, Config, Rubric)
_PROTOCOLS = ("__init__", "__enter__", "__aenter__")

Surface = dict[str, list[str]]
Entries = Iterator[tuple[str, list[str]]]


def current() -> Surface:
    with Engine.open(":memory:", None, ModelChoice()) as engine:
        return dict([*_python(), *_models(), *_commands(), *_routes(engine), *_tools(engine)])


def recorded() -> Surface:
    lines = (line.partition(":") for line in SNAPSHOT.read_text(encoding="utf-8").splitlines() if line[:1] not in "#")
    return {name: items.split() for name, _, items in lines}


def missing(wanted: Surface, found: Surface) -> list[str]:
    gone = [name for name in wanted if name not in found]
    return gone + [f"{name}: {item}" for name in wanted for item in wanted[name] if item not in found.get(name, [item])]


def broken(promised: Surface, found: Surface) -> list[str]:
    """What is gone, and what a caller newly has to give. To stop asking for something breaks nothing."""
    relaxed = {name: [*items, *(f"{item.partition('=')[0]}!" for item in items)] for name, items in found.items()}
    return missing(promised, relaxed) + [entry for entry in missing(found, promised) if entry.endswith("!")]


def _python() -> Entries:
    for module in (orchestrator, testing):
        yield f"module {module.__name__}", sorted(module.__all__)
        for name in sorted(module.__all__):
            if inspect.isfunction(thing := getattr(module, name)):
                yield f"function {name}", _arguments(thing)
            elif inspect.isclass(thing) and issubclass(thing, Exception):
                yield f"error {name}", [base.__name__ for base in thing.__bases__]
    with orchestrator.Orchestrator(":memory:") as opened:
        yield "class Orchestrator", [name for name in dir(opened) if not name.startswith("_")]
    own = [name for name in testing.ScriptedModel.__annotations__ if not name.startswith("_")]
    yield "class ScriptedModel", own
    fields = [field.name for field in dataclasses.fields(testing.Prompt)]
    yield "class Prompt", fields + [name for name in vars(testing.Prompt) if not name.startswith("_")]
    for kind in (orchestrator.Orchestrator, testing.Prompt):
        for name, member in sorted(vars(kind).items()):
            if inspect.isfunction(member) and (name in _PROTOCOLS or not name.startswith("_")):
                is_async = inspect.iscoroutinefunction(member) or inspect.isasyncgenfunction(member)
                yield f"{'async ' * is_async}method {kind.__name__}.{name}", _arguments(member)


def _arguments(function) -> list[str]:
    found = []
    for place, given in enumerate((p for p in inspect.signature(function).parameters.values() if p.name != "self"), 1):
        if given.kind in (given.VAR_POSITIONAL, given.VAR_KEYWORD):
            found.append("*" if given.kind is given.VAR_POSITIONAL else "**")
        else:
            default = "!" if given.default is given.empty else f"={given.default!r}"
            found.append(f"{f'{place}.' * (given.kind is not given.KEYWORD_ONLY)}{given.name}{default}")
    return found


def _models() -> Entries:
    waiting = [orchestrator.Claim, orchestrator.Result, *get_args(orchestrator.Event), *_OTHER_MODELS]
    for model in waiting:
        yield f"fields {model.__name__}", list(model.model_fields)
        for name, field in model.model_fields.items():
            if values := _values(field.annotation):
                yield f"values {model.__name__}.{name}", values
            inner = (part for part in _parts(field.annotation) if inspect.isclass(part) and issubclass(part, BaseModel))
            waiting += [part for part in inner if part not in waiting]
    yield "fields Recommendation", list(Recommendation.__annotations__)
    yield "values Relation", sorted(Relation)


def _values(annotation) -> list[str]:
    return sorted(str(value) for part in _parts(annotation) if get_origin(part) is Literal for value in get_args(part))


def _parts(annotation) -> Iterator[object]:
    yield annotation
    for part in get_args(annotation):
        yield from _parts(part)


def _leaves(group):
    for name, command in sorted(group.commands.items()):
        if hasattr(command, "commands"):
            yield from ((f"{name} {inner}", leaf) for inner, leaf in _leaves(command))
        else:
            yield name, command


def _commands() -> Entries:
    group = get_command(app)
    yield "command debate", [flag for given in group.params for flag in given.opts]
    for name, command in _leaves(group):
        items, choices, hints = [], {}, get_type_hints(inspect.unwrap(command.callback))
        for place, given in enumerate(command.params, 1):
            is_option = given.param_type_name == "option"
            names = given.opts if is_option else [f"{place}.argument{'s' * (given.nargs < 0)}"]
            items += [f"{flag}{'!' * given.required}" for flag in names]
            if offered := _values(hints[given.name]):
                choices[f"choices debate {name} {names[0]}"] = offered
        yield f"command debate {name}", items
        yield from choices.items()
    yield "exit statuses", [f"{status.name}={status.value}" for status in Exit]


def _routes(engine: Engine) -> Entries:
    site = create_app(engine)
    document = site.openapi()
    yield f"http GET {site.openapi_url}", []
    for path, operations in sorted(document["paths"].items()):
        for method, operation in sorted(operations.items()):
            given = (p for p in operation.get("parameters", []) if p["in"] == "query")
            items = [f"?{p['name']}{'!' * p['required']}" for p in given]
            items += _properties(operation.get("requestBody", {}), document)
            yield f"http {method.upper()} {path}", list(dict.fromkeys(items))
            successes = (reply for status, reply in operation["responses"].items() if status.startswith("2"))
            replies = [reply.get("content", {}).get("application/json") for reply in successes]
            if fields := sorted({name.rstrip("!") for name in _properties(replies, document)}):
                yield f"http {method.upper()} {path} gives", fields


def _properties(part, document) -> list[str]:
    """Those of the outermost objects that a part of the OpenAPI document describes."""
    if isinstance(part, list):
        shapes = [names for item in part if (names := _properties(item, document))]
        # What one of several shapes requires, a caller need not give.
        return [name.rstrip("!") if len(shapes) > 1 else name for names in shapes for name in names]
    if not isinstance(part, dict):
        return []
    if "$ref" in part:
        return _properties(document["components"]["schemas"][part["$ref"].rpartition("/")[2]], document)
    if "properties" in part:
        return [f"{name}{'!' * (name in part.get('required', ()))}" for name in part["properties"]]
    return _properties(list(part.values()), document)


def _tools(engine: Engine) -> Entries:
    """LangChain and MCP offer the same ones."""
    for tool in toolkit(engine, engine.run, None):
        yield f"tool {tool.name}", _properties(tool.parameters, {})
        yield f"tool {tool.name} gives", list(tool.returns.model_fields)


if __name__ == "__main__":
    surface = current()
    if lost := broken(recorded(), surface):
        sys.exit("\n".join(["Nothing was recorded, because these would break a promise:", *lost]))
    lines = (" ".join([f"{name}:", *items]) + "\n" for name, items in surface.items())
    SNAPSHOT.write_text(HEADER + "".join(lines), encoding="utf-8", newline="\n")
