"""Turns Python values into text, which is all that weft's files and flags hold."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from numbers import Number
from typing import Any, Union


@dataclass(frozen=True)
class Task:
    """A task of a workflow. It stands for its name, as in `after=[task]`."""

    name: str


Scalar = Union[str, int, float, timedelta, os.PathLike[str], Task]
# Mapping is invariant in its keys, so any narrower type would refuse a dict[str, str].
Value = Union[Scalar, Mapping[Any, "Value"], Iterable["Value"]]


def is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, bytearray, os.PathLike))


def items_of(values: Any) -> list[object]:
    # A set's order differs from one process to the next, and a resume would take that for an edit.
    return sorted(values, key=text_of) if isinstance(values, (set, frozenset)) else list(values)


def text_of(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Number):
        return str(value)
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}s"
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Task):
        return value.name
    raise TypeError(f"expected text, a number, a path, a timedelta or a task, found {value!r}")
