"""How the weft program is found."""

import shutil
from pathlib import Path

import pytest

import weft


def succeeds(**arguments):
    flow = weft.Workflow("flow", **arguments)
    flow.task("a", "true")
    return flow.run().status().succeeded


def test_the_argument_comes_before_the_variable(monkeypatch):
    monkeypatch.setenv("WEFT_PROGRAM", "missing")
    assert succeeds(program=shutil.which("weft"))


def test_the_variable_comes_before_the_path(monkeypatch):
    monkeypatch.setenv("WEFT_PROGRAM", "missing")
    with pytest.raises(weft.WeftError, match="cannot find the program 'missing'"):
        succeeds()


@pytest.mark.parametrize("program", ["./linked", Path("./linked")])
def test_a_relative_program_is_found_from_the_current_folder(program):
    Path("linked").symlink_to(shutil.which("weft"))
    Path("sub").mkdir()
    assert succeeds(program=program, folder="sub")


def test_a_submission_without_slurm_says_what_is_missing(monkeypatch, sandbox):
    flow = weft.Workflow("flow", program=shutil.which("weft"))
    flow.task("a", "true")
    monkeypatch.setenv("PATH", str(sandbox))
    with pytest.raises(weft.WeftError, match="sbatch is not on the PATH"):
        flow.submit()


def test_flags_for_sbatch_must_be_a_list(flow):
    with pytest.raises(TypeError, match=r"\['-p', 'short'\]"):
        flow.submit(sbatch="-p short")
