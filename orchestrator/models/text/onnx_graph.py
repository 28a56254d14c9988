"""Writes an ONNX graph in memory. The few fields of onnx.proto that this takes spare users the `onnx` package."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Operand = str | NDArray[Any]  # the name of a value in the graph, or a constant

_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7}
_OPERATOR_SETS = {"": 17, "com.microsoft": 1}


class Graph:
    def __init__(self, inputs: Mapping[str, str]) -> None:
        """`inputs` has the element type of each, by its name."""
        self._parts = [_field(2, "graph"), *(_field(11, _typed(name, kind)) for name, kind in inputs.items())]

    def add(self, operator: str, *operands: Operand, **attributes: int | float | list[int]) -> str:
        """The name of its result. An operator outside the standard has its domain in front, and a dot."""
        domain, _, kind = operator.rpartition(".")
        node = [_field(1, operand if isinstance(operand, str) else self._constant(operand)) for operand in operands]
        node += [_field(5, _field(1, name) + _attribute(value)) for name, value in attributes.items()]
        result = f"v{len(self._parts)}"
        self._parts.append(_field(1, b"".join([*node, _field(2, result), _field(4, kind), _field(7, domain)])))
        return result

    def model(self, output: str) -> bytes:
        sets = (_field(8, _field(1, domain) + _field(2, version)) for domain, version in _OPERATOR_SETS.items())
        graph = b"".join([*self._parts, _field(12, _typed(output, "float32"))])
        return b"".join([_field(1, 8), *sets, _field(7, graph)])

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"c{len(self._parts)}"
        shape = b"".join(_field(1, size) for size in value.shape)
        head = shape + _field(2, _TYPES[value.dtype.name]) + _field(8, name)
        self._parts.append(_field(5, head + _field(9, value.tobytes())))
        return name


def session(model: bytes | str) -> Any:
    """For a model or its file. Each call takes one thread, so that a result does not depend on how work is shared."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _typed(name: str, kind: str) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _TYPES[kind])))


def _attribute(value: int | float | list[int]) -> bytes:
    if isinstance(value, float):
        return _varint(2 << 3 | 5) + np.array(value, "<f4").tobytes() + _field(20, 1)
    if isinstance(value, int):
        return _field(3, value) + _field(20, 2)
    return b"".join(_field(8, item) for item in value) + _field(20, 7)


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value % 2**64)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
