"""Finds the weft program and calls it."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Union

from ._errors import WeftError
from ._messages import Messages

StrPath = Union[str, os.PathLike[str]]

# weft's exit status for a run that failed or was cancelled.
RUN_FAILED = 1


@dataclass(frozen=True)
class Reply:
    exit_status: int
    output: str
    pid: int


@dataclass(frozen=True)
class Program:
    """weft, as called from one folder."""

    named: Optional[StrPath]
    folder: Path

    @classmethod
    def at(cls, named: Optional[StrPath], folder: StrPath) -> "Program":
        # Both are made absolute now, as the caller may change its folder later.
        if named is not None and (not isinstance(named, str) or os.sep in named):
            named = os.path.abspath(named)
        return cls(named, Path(folder).resolve())

    def ask(self, arguments: Sequence[str], messages: Optional[Messages] = None, text: str = "") -> str:
        """Returns the output of a call that must succeed."""
        messages = messages or Messages(self.folder)
        reply = self.call(arguments, messages, text)
        if reply.exit_status != 0:
            raise messages.error(reply.exit_status)
        return reply.output

    def call(self, arguments: Sequence[str], messages: Messages, text: str = "",
             timeout: Optional[float] = None) -> Reply:
        """Calls weft with `text` as its input, and passes on each message as soon as it is written."""
        # With files for the other two streams, no pipe can fill up while the messages are read.
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output:
            source.write(text.encode())
            source.seek(0)
            try:
                process = subprocess.Popen([self._find(), *arguments], cwd=self.folder, stdin=source,
                                           stdout=output, stderr=subprocess.PIPE)
            except OSError as failure:
                raise WeftError(f"cannot start weft in {self.folder}: {failure.strerror}") from None
            _follow(process, messages, timeout)
            output.seek(0)
            return Reply(process.returncode, output.read().decode(errors="replace"), process.pid)

    def _find(self) -> str:
        name = os.fspath(self.named or os.environ.get("WEFT_PROGRAM") or "weft")
        found = shutil.which(name)
        if found is None:
            raise WeftError(f"cannot find the program '{name}'; put weft on the PATH, "
                            "or name it with program= or $WEFT_PROGRAM")
        return os.path.abspath(found)


def _follow(process: subprocess.Popen[bytes], messages: Messages, timeout: Optional[float]) -> None:
    assert process.stderr is not None
    timer = None if timeout is None else threading.Timer(timeout, process.terminate)
    try:
        if timer:
            timer.start()
        for line in process.stderr:
            messages.add(line.decode(errors="replace").rstrip("\n"))
    except BaseException:
        # On SIGTERM weft stops its tasks and records the end, so an interrupt leaves nothing running.
        process.terminate()
        process.stderr.read()
        raise
    finally:
        if timer:
            timer.cancel()
        process.stderr.close()
        process.wait()
    if timer and process.returncode == -signal.SIGTERM:
        raise TimeoutError(f"the run has not ended after {timeout} s")
