"""Follows and stops a run."""

import json
from typing import Optional, Union

from ._errors import WeftError
from ._flags import flags_of
from ._messages import Messages
from ._program import RUN_FAILED, Program, StrPath
from ._results import Status, read_status
from ._values import Task, text_of


class Run:
    """A run, named by its folder or its Slurm job id. `folder` is where weft is called."""

    def __init__(self, run: Union[StrPath, int], *, folder: StrPath = ".", host: Optional[str] = None,
                 program: Optional[StrPath] = None) -> None:
        self._run = text_of(run)
        self._host = flags_of({"host": host})
        self._program = Program.at(program, folder)

    def __repr__(self) -> str:
        return f"Run({self._run!r})"

    def status(self) -> Status:
        """Returns the run's status as it is now."""
        return read_status(json.loads(self._program.ask(self._command("status", "--json"))))

    def wait(self, timeout: Optional[float] = None) -> Status:
        """Waits for the run to end in any way. After `timeout` seconds it raises TimeoutError, and the run
        goes on."""
        messages = Messages(self._program.folder)
        reply = self._program.call(self._command("status", "--watch", "--json"), messages, timeout=timeout)
        if reply.exit_status not in (0, RUN_FAILED) or not reply.output:
            raise messages.error(reply.exit_status)
        return read_status(json.loads(reply.output))

    def logs(self, task: Union[str, Task], attempt: Optional[int] = None) -> str:
        """Returns what a task printed, or all the members of a sweep."""
        return self._program.ask([*self._command("logs", *flags_of({"attempt": attempt})), text_of(task)])

    def cancel(self) -> None:
        """Asks the run to stop. `wait` returns once it has."""
        self._program.ask(self._command("cancel"))

    def _command(self, name: str, *flags: str) -> list[str]:
        return [name, *flags, *self._host, "--", self._run]


class NoRun(Run):
    """Stands in for the run when weft had nothing to do, so that callers need no special case."""

    def __init__(self, name: str, latest: Optional[Run]) -> None:
        self._name = name
        self._latest = latest

    def __repr__(self) -> str:
        return f"NoRun({self._name!r})"

    def status(self) -> Status:
        return Status(self._name, "succeeded", reason="there was nothing to do")

    def wait(self, timeout: Optional[float] = None) -> Status:
        return self.status()

    def logs(self, task: Union[str, Task], attempt: Optional[int] = None) -> str:
        if self._latest is None:
            raise WeftError(f"no run of {self._name} is known, so there are no logs")
        return self._latest.logs(task, attempt)

    def cancel(self) -> None:
        pass
