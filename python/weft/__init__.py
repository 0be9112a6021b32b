"""Builds workflows in Python, and has the weft program check, plan, run or submit them."""

from ._errors import Mistake, WeftError, WeftWarning, WorkflowError
from ._results import Check, NodeStatus, Plan, PlannedTask, Status, TaskStatus
from ._run import Run
from ._values import Task, Value
from ._workflow import Workflow

__all__ = [
    "Check",
    "Mistake",
    "NodeStatus",
    "Plan",
    "PlannedTask",
    "Run",
    "Status",
    "Task",
    "TaskStatus",
    "Value",
    "WeftError",
    "WeftWarning",
    "Workflow",
    "WorkflowError",
]
