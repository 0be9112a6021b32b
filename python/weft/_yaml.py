"""Writes values as YAML on one line, with every scalar quoted so that text stays text."""

import json
import re
from collections.abc import Mapping

from ._values import is_collection, items_of, text_of

# JSON leaves these as they are, but YAML refuses them or takes them for line breaks. No file can hold a
# lone surrogate, so that is escaped too, and weft reports it.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
# YAML looks no further than 1,024 characters for the colon after a key, unless a `?` announces the key.
_LONGEST_PLAIN_KEY = 1000


def quoted(value: object) -> str:
    # ensure_ascii would write a character outside the BMP as two surrogate escapes, which libyaml refuses.
    text = json.dumps(text_of(value), ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def inline(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(_entry(key, item) for key, item in value.items()) + "}"
    if is_collection(value):
        return "[" + ", ".join(map(inline, items_of(value))) + "]"
    return quoted(value)


def _entry(key: object, value: object) -> str:
    name = quoted(key)
    return f"{'? ' if len(name) > _LONGEST_PLAIN_KEY else ''}{name}: {inline(value)}"
