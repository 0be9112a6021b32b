"""Turns keyword arguments into flags. Only weft knows which flags there are."""

from collections.abc import Mapping

from ._values import is_collection, items_of, text_of


def flags_of(options: Mapping[str, object]) -> list[str]:
    return [flag for name, value in options.items() for flag in _flags(f"--{name.replace('_', '-')}", value)]


def _flags(flag: str, value: object) -> list[str]:
    if value is None:
        return []
    if value is True:
        return [flag]
    # With `=`, a value that starts with a dash is not taken for a flag.
    if isinstance(value, Mapping):
        return ["=".join((flag, text_of(name), text_of(item))) for name, item in value.items()]
    items = items_of(value) if is_collection(value) else [value]
    return ["=".join((flag, text_of(item))) for item in items]
