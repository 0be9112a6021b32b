"""Running, following and stopping."""

import dataclasses
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import weft
from support import await_file, tasks_that_ran


@pytest.fixture
def live(flow):
    """A run whose task goes on until the file `stop` exists."""
    flow.task("a", "touch started; until [ -e stop ]; do sleep 0.02; done")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(flow.run, run_dir="live")
        try:
            await_file("started", lambda: not running.done())
            yield weft.Run("live")
        finally:
            Path("stop").touch()
        running.result()


def test_tasks_made_in_a_loop_run_before_the_one_that_waits_for_them(flow):
    squares = [flow.task(f"square{n}", f"echo {n * n} > {n}.txt") for n in range(1, 4)]
    gather = flow.task("gather", "cat *.txt", after=squares)
    assert flow.run().logs(gather) == "1\n4\n9\n"


def test_a_task_is_blocked_by_the_object_in_its_after(flow):
    flow.task("second", "true", after=flow.task("first", "false"))
    assert flow.run().status().task("second").blocked_by == "first"


def test_a_failure_is_a_status(flow):
    flow.task("good", "true")
    flow.task("bad", "exit 3")
    status = flow.run().wait()
    assert (status.state, status.succeeded) == ("failed", False)
    assert [(task.name, task.exit_code) for task in status.failed_tasks] == [("bad", 3)]


def test_a_status_is_frozen(flow):
    flow.task("a", "true")
    with pytest.raises(dataclasses.FrozenInstanceError):
        flow.run().status().task("a").state = "failed"


def test_keywords_become_flags(flow):
    flow.task("a", "true")
    status = flow.run(agents=2, cores=3, run_dir=Path("-my run"), algorithm=None).status()
    assert [node.cores for node in status.nodes] == [3, 3]
    assert status.run_dir == str(Path("-my run").resolve())


def test_a_flag_that_is_false_is_off(flow):
    flow.task("a", "true")
    flow.run()
    assert tasks_that_ran(flow.run(resume=False)) == {"a"}


def test_a_resume_runs_only_the_new_task(flow):
    flow.task("a", "touch a", outputs=["a"])
    flow.run()
    flow.task("b", "touch b", outputs=["b"])
    assert tasks_that_ran(flow.run(resume=True)) == {"b"}


def test_a_resume_goes_on_in_the_folder_of_the_failed_run(flow):
    flow.task("a", "test -e mended")
    failed = flow.run().status()
    Path("mended").touch()
    resumed = flow.run(resume=True).status()
    assert (resumed.state, resumed.run_dir) == ("succeeded", failed.run_dir)


def test_a_resume_with_nothing_to_do_succeeds_without_a_run(flow):
    flow.task("a", "touch a", outputs=["a"])
    flow.run()
    status = flow.run(resume=True).wait()
    assert (status.succeeded, status.run_dir, status.tasks) == (True, None, ())


def test_a_resume_with_nothing_to_do_has_the_logs_of_its_own_workflow(flow):
    flow.task("a", "echo mine; touch a", outputs=["a"])
    flow.run()
    other = weft.Workflow("other")
    other.task("a", "echo other")
    other.run()
    assert flow.run(resume=True).logs("a") == "mine\n"


def test_runs_at_the_same_time_are_told_apart(flow):
    flow.task("a", "true")
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda cores: flow.run(cores=cores), [1, 2, 3]))
    assert [run.status().nodes[0].cores for run in runs] == [1, 2, 3]


def test_a_run_inside_a_task_is_found(flow, monkeypatch):
    monkeypatch.setenv("WEFT_TASK", "outer")
    flow.task("a", "true")
    assert tasks_that_ran(flow.run(run_dir="inner")) == {"a"}


def test_logs_can_be_of_an_earlier_attempt(flow):
    task = flow.task("a", "echo $WEFT_ATTEMPT; false", retries=1, retry_delay="0s")
    run = flow.run()
    assert [run.logs(task, attempt=1), run.logs(task)] == ["1\n", "2\n"]


def test_logs_that_are_not_utf8_can_be_read(flow):
    task = flow.task("a", r"printf 'a\377'")
    assert flow.run().logs(task) == "a\ufffd"


def test_a_run_shows_what_weft_prints(flow, capsys):
    flow.task("a", "true")
    flow.run()
    assert "succeeded" in capsys.readouterr().out


def test_a_quiet_run_prints_nothing(flow, capfd):
    flow.task("a", "true")
    flow.run(quiet=True)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("ask", [weft.Run.status, weft.Run.wait, weft.Run.cancel])
def test_an_unknown_run_is_an_error(ask):
    with pytest.raises(weft.WeftError, match="neither a run folder nor a job id"):
        ask(weft.Run("nowhere"))


def test_wait_returns_when_the_run_has_ended(live):
    assert live.status().state == "running"
    Path("stop").touch()
    assert live.wait().state == "succeeded"


def test_a_wait_that_times_out_leaves_the_run_going(live):
    with pytest.raises(TimeoutError):
        live.wait(timeout=0.1)
    assert live.status().state == "running"


def test_cancel_stops_the_run(live):
    live.cancel()
    assert live.wait().state == "cancelled"


@pytest.mark.parametrize("interrupt", [os.kill, os.killpg], ids=["notebook", "terminal"])
def test_an_interrupt_cancels_the_run(interrupt):
    script = """
import signal, weft
signal.signal(signal.SIGINT, signal.default_int_handler)
flow = weft.Workflow("flow")
flow.task("a", "touch started; sleep 600")
flow.run(run_dir="live")
"""
    environment = {**os.environ, "PYTHONPATH": str(Path(weft.__file__).parents[1])}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, start_new_session=True) as python:
        await_file("started", lambda: python.poll() is None)
        interrupt(python.pid, signal.SIGINT)
    assert weft.Run("live").status().state == "cancelled"
