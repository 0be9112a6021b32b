"""weft's JSON as frozen objects. The fields have the names of its keys, and times are in seconds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Optional, TypeVar, Union, cast

from ._values import Task, text_of

Json = Mapping[str, Any]
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Check:
    """The size of a workflow that has no mistakes, with its sweeps expanded."""

    tasks: int
    edges: int


@dataclass(frozen=True)
class PlannedTask:
    name: str
    node: str
    start: float
    end: float


@dataclass(frozen=True)
class Plan:
    """Where and when each task would run. `json` has all that `weft plan --json` printed."""

    algorithm: str
    makespan: float
    lower_bound: float
    basis: Optional[str]
    cost: Optional[float]
    reliability: Optional[float]
    caveats: tuple[str, ...]
    critical_path: tuple[str, ...]
    tasks: tuple[PlannedTask, ...] = field(repr=False)
    json: Json = field(repr=False, compare=False)


@dataclass(frozen=True)
class TaskStatus:
    """A task's state. The fields from `node` on describe its last attempt."""

    name: str
    state: str
    up_to_date: bool
    attempts: int
    blocked_by: Optional[str]
    rerun_reason: Optional[str]
    node: Optional[str]
    start: Optional[float]
    end: Optional[float]
    exit_code: Optional[int]
    outcome: Optional[str]
    cause: Optional[str]
    notes: tuple[str, ...]
    cpu_seconds: Optional[float]
    peak_memory_bytes: Optional[int]


@dataclass(frozen=True)
class NodeStatus:
    name: str
    state: str
    cores: int
    speed: float


@dataclass(frozen=True)
class Status:
    """A run at one moment. `json` has all that `weft status --json` printed."""

    name: str
    state: str
    reason: Optional[str] = None
    run_dir: Optional[str] = None
    job_id: Optional[str] = None
    progress: float = 1.0
    predicted_makespan: Optional[float] = None
    makespan: Optional[float] = None
    cost: Optional[float] = None
    nodes: tuple[NodeStatus, ...] = field(default=(), repr=False)
    tasks: tuple[TaskStatus, ...] = field(default=(), repr=False)
    json: Json = field(default_factory=dict, repr=False, compare=False)

    @property
    def succeeded(self) -> bool:
        return self.state == "succeeded"

    @property
    def failed_tasks(self) -> tuple[TaskStatus, ...]:
        return tuple(task for task in self.tasks if task.state == "failed")

    def task(self, name: Union[str, Task]) -> TaskStatus:
        """Finds a task or a sweep's member, or raises KeyError."""
        return self._tasks_by_name[text_of(name)]

    @cached_property
    def _tasks_by_name(self) -> dict[str, TaskStatus]:
        return {task.name: task for task in self.tasks}


def read_check(data: Json) -> Check:
    return _read(Check, data)


def read_plan(data: Json) -> Plan:
    return _read(Plan, {**data, "json": data, "tasks": [_read(PlannedTask, task) for task in data["tasks"]]})


def read_status(data: Json) -> Status:
    nodes = [_read(NodeStatus, node) for node in data["nodes"]]
    tasks = [_read(TaskStatus, task) for task in data["tasks"]]
    return _read(Status, {**data, "json": data, "nodes": nodes, "tasks": tasks})


def _read(kind: type[_Result], data: Json) -> _Result:
    """Takes only the keys that `kind` has, so that a newer weft may add others."""
    values = (data[wanted.name] for wanted in fields(cast(Any, kind)))
    return kind(*(tuple(value) if isinstance(value, list) else value for value in values))
