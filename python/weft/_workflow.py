"""Builds a workflow, and hands it to weft."""

import json
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Optional

from ._document import Document
from ._flags import flags_of
from ._messages import STANDARD_INPUT, Messages
from ._program import RUN_FAILED, Program, StrPath
from ._results import Check, Json, Plan, read_check, read_plan
from ._run import NoRun, Run
from ._values import Task, Value, text_of


class Workflow:
    """A workflow whose paths are relative to `folder`. `keys` are the top-level keys of a workflow file.

    The `flags` of a method are those of weft's command of the same name: `run_dir="a"` is `--run-dir=a`.
    """

    def __init__(self, name: str, *, folder: StrPath = ".", program: Optional[StrPath] = None,
                 **keys: Optional[Value]) -> None:
        if not name or os.sep in name:
            raise ValueError(f"{name!r} cannot name the workflow's file; give its place with folder=")
        self._name = name
        self._program = Program.at(program, folder)
        self._document = Document({"name": name, **keys})
        # The dot keeps a name that starts with a dash from being taken for a flag.
        self._file = f"./{name}.yaml" if name.startswith("-") else f"{name}.yaml"

    @property
    def path(self) -> Path:
        """The file that `run` and `submit` write."""
        return self._program.folder / self._file

    def task(self, name: str, run: Optional[Value] = None, **keys: Optional[Value]) -> Task:
        """Adds a task with the keys of a workflow file. A key whose value is None is left out."""
        self._document.add_task(name, {"run": run, **keys})
        return Task(text_of(name))

    def to_yaml(self) -> str:
        """Returns the text that weft gets."""
        return self._document.text()

    def check(self, **flags: Optional[Value]) -> Check:
        """Raises WorkflowError if the workflow has mistakes. It writes and runs nothing."""
        return read_check(self._inspect("check", flags_of(flags)))

    def plan(self, **flags: Optional[Value]) -> Plan:
        """Predicts where and when each task would run. It writes and runs nothing."""
        return read_plan(self._inspect("plan", flags_of(flags)))

    def run(self, *, quiet: bool = False, **flags: Optional[Value]) -> Run:
        """Runs the workflow here, or in the Slurm allocation around this process, until it ends."""
        arguments = ["run", self._file, *flags_of(flags)]
        messages = self._save(quiet)
        began = time.time()
        reply = self._program.call(arguments, messages)
        if not quiet:
            print(reply.output, end="", flush=True)
        if reply.exit_status not in (0, RUN_FAILED):
            raise messages.error(reply.exit_status)
        # weft picks the run's folder, and other runs may start meanwhile, so the process id tells ours.
        known = self._known_runs()
        recent = [run["run_dir"] for run in known if (run["started"] or began) >= began]
        # The history lacks a run that a task of another run started in a folder of its own choice.
        if (chosen := flags.get("run_dir")) and (self._program.folder / text_of(chosen) / "journal").exists():
            recent = [text_of(chosen)]
        for run in map(self._run_at, recent):
            if run.status().json["pid"] == reply.pid:
                return run
        if reply.exit_status != 0:
            raise messages.error(reply.exit_status)
        return self._no_run(known)

    def submit(self, *, sbatch: Iterable[str] = (), quiet: bool = False, **flags: Optional[Value]) -> Run:
        """Submits the workflow to Slurm, with these flags for `sbatch`, and returns at once."""
        if isinstance(sbatch, str):
            raise TypeError(f"sbatch takes a list of arguments, such as {sbatch.split()}")
        arguments = ["submit", self._file, *flags_of(flags), "--", "--parsable", *map(text_of, sbatch)]
        messages = self._save(quiet)
        reply = self._program.call(arguments, messages)
        # A job that was accepted has a status even if `sbatch --wait` then failed.
        if job_id := reply.output.partition(";")[0].strip():
            return self._run_at(job_id, flags.get("host"))
        if reply.exit_status != 0:
            raise messages.error(reply.exit_status)
        return self._no_run(self._known_runs())

    def _inspect(self, command: str, flags: list[str]) -> Json:
        messages = Messages(self._program.folder, self._document, STANDARD_INPUT)
        output = self._program.ask([command, STANDARD_INPUT, "--json", *flags], messages, self.to_yaml())
        data: Json = json.loads(output)
        return data

    def _save(self, quiet: bool) -> Messages:
        # weft records results under the file's name, and a submitted job needs a file.
        self._document.save(self.path)
        return Messages(self._program.folder, self._document, self._file, echoes=not quiet)

    def _known_runs(self) -> list[Json]:
        """Lists the latest runs of this workflow's file, the newest first."""
        return list(reversed(json.loads(self._program.ask(["history", self._file, "--json"]))["runs"]))

    def _run_at(self, run: str, host: Optional[Value] = None) -> Run:
        return Run(run, folder=self._program.folder, host=None if host is None else text_of(host),
                   program=self._program.named)

    def _no_run(self, known: list[Json]) -> Run:
        return NoRun(self._name, self._run_at(known[0]["run_dir"]) if known else None)
