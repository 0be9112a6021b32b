import sys
import time
from pathlib import Path


def next_line():
    """The file and the number of the line after the caller's."""
    caller = sys._getframe(1)
    return caller.f_code.co_filename, caller.f_lineno + 1


def places(raised):
    return [(mistake.file, mistake.line) for mistake in raised.value.mistakes]


def tasks_that_ran(run):
    return {task.name for task in run.status().tasks if task.attempts > 0}


def await_file(name, is_alive):
    while not Path(name).exists():
        assert is_alive()
        time.sleep(0.01)
