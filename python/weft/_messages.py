"""Reads weft's standard error, and points what it says of a generated line at the Python that made it."""

import os
import re
import sys
import warnings
from pathlib import Path
from typing import Optional

from ._document import Document, Origin
from ._errors import Mistake, WeftError, WeftWarning, WorkflowError

STANDARD_INPUT = "-"

_PREFIX = "weft: "
_WARNING = "weft: warning: "
# A message about two tasks names the line of the other one in one of these ways.
_OTHER_LINE = re.compile(r"(?:(?<=' \()|(?<=the first is on ))line (\d+)")


class Messages:
    """What one call of weft has said. `source` is the name under which weft was given `document`."""

    def __init__(self, folder: Path, document: Optional[Document] = None, source: str = "",
                 echoes: bool = False) -> None:
        self._folder = folder
        self._document = document
        self._source = source
        self._echoes = echoes
        # The generated file may have any name. Any other with ": " in it is a remark's start.
        self._located = re.compile(rf"({re.escape(source)}|(?:(?!: ).)+):(\d+): (.*)")
        self._mistakes: list[Mistake] = []
        self._remarks: list[str] = []

    def add(self, line: str) -> None:
        if line.startswith(_WARNING):
            text = line.removeprefix(_WARNING)
            warning = self._locate(text) or Mistake(*Origin.of_caller(), text)
            warnings.warn_explicit(warning.message, WeftWarning, warning.file, warning.line)
        elif mistake := self._locate(line):
            self._mistakes.append(mistake)
        else:
            self._remarks.append(line.removeprefix(_PREFIX))
            if self._echoes:
                print(line, file=sys.stderr, flush=True)

    def error(self, exit_status: int) -> WeftError:
        if self._mistakes:
            return WorkflowError(*self._mistakes)
        return WeftError("\n".join(self._remarks) or f"weft ended with status {exit_status}")

    def _locate(self, text: str) -> Optional[Mistake]:
        match = self._located.fullmatch(text)
        if not match:
            return None
        file, line, message = match[1], int(match[2]), match[3]
        if self._is_generated(file) and (origin := self._origin_of(line)):
            return Mistake(*origin, _OTHER_LINE.sub(self._other_origin, message))
        path = self._folder / file
        return Mistake(str(path), line, message) if os.path.exists(path) else None

    def _is_generated(self, file: str) -> bool:
        # Whatever weft calls its standard input, it is the one source that is not a file.
        is_piped = self._source == STANDARD_INPUT and not os.path.isfile(self._folder / file)
        return is_piped or self._folder / file == self._folder / self._source

    def _origin_of(self, line: int) -> Optional[Origin]:
        return self._document.origin_of(line) if self._document else None

    def _other_origin(self, match: re.Match[str]) -> str:
        origin = self._origin_of(int(match[1]))
        return f"{origin.file}:{origin.line}" if origin else match[0]
