"""Describes a model's fields from the model itself, for the published schemas, the HTTP API and the agents' tools."""

import ast
import inspect
from functools import cache
from itertools import pairwise
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel


@cache
def field_docstrings(model: type[BaseModel]) -> dict[str, str]:
    """Pydantic can read these too, but would do so at every start of the command."""
    found = {}
    for kind in reversed(model.__mro__[: model.__mro__.index(BaseModel)]):
        [definition] = ast.parse(inspect.getsource(kind)).body
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[name] = " ".join(text.split())
    return found


def field_types(annotation: Any) -> list[Any]:
    """The types that a field may have besides None, the usual one first. A tuple is given as a list."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return field_types(arguments[0])
    if origin in (Union, UnionType):
        return [kind for argument in arguments if argument is not NoneType for kind in field_types(argument)]
    return [list[field_types(arguments[0])[0]]] if origin is tuple else [annotation]  # type: ignore[misc]
