"""Standard input (which check and plan use), parameters, targets, environments and named inputs."""

from pathlib import Path

import pytest

import weft
from support import next_line, places, tasks_that_ran


@pytest.fixture
def chain(flow):
    """a, then b, then c, and d apart from them."""
    flow.task("a", "echo $RANDOM$RANDOM > a.txt", outputs=["a.txt"], estimate="10s")
    flow.task("b", "cp a.txt b.txt", inputs=["a.txt"], outputs=["b.txt"], estimate="20s")
    flow.task("c", "cp b.txt c.txt", inputs=["b.txt"], outputs=["c.txt"], estimate="30s")
    flow.task("d", "touch d.txt", outputs=["d.txt"], estimate="1s")
    return flow


def test_check_counts_the_workflow(chain):
    assert chain.check() == weft.Check(tasks=4, edges=2)


@pytest.mark.parametrize("inspect", [weft.Workflow.check, weft.Workflow.plan])
def test_looking_writes_nothing(chain, sandbox, inspect):
    inspect(chain)
    assert list(sandbox.iterdir()) == []


@pytest.mark.parametrize("inspect", [weft.Workflow.check, weft.Workflow.plan])
def test_a_mistake_in_standard_input_is_at_its_python_line(flow, inspect):
    place = next_line()
    flow.task("a", "true", coers=2)
    with pytest.raises(weft.WorkflowError) as raised:
        inspect(flow)
    assert places(raised) == [place]


def test_a_warning_of_check_is_at_its_python_line(flow):
    place = next_line()
    flow.task("a", "true", inputs=["missing"])
    with pytest.warns(weft.WeftWarning, match="'missing' does not exist") as caught:
        flow.check()
    assert [(warning.filename, warning.lineno) for warning in caught] == [place]


def test_check_reads_other_files_from_the_folder_of_the_workflow(sandbox):
    Path("sub").mkdir()
    Path("sub/samples.csv").write_text("id,size\na,1\nb,2,3\n")
    flow = weft.Workflow("flow", folder="sub")
    flow.task("a", "true", foreach={"table": "samples.csv"})
    with pytest.raises(weft.WorkflowError) as raised:
        flow.check()
    assert places(raised) == [(str(sandbox / "sub/samples.csv"), 3)]


def test_plan_places_the_tasks_on_a_platform(chain):
    Path("platform.yaml").write_text("nodes: {big: {cores: 2, speed: 2}}")
    plan = chain.plan(platform="platform.yaml", algorithm="heft", model="classic")
    assert (plan.algorithm, plan.makespan, plan.critical_path) == ("heft", 30, ("a", "b", "c"))
    assert weft.PlannedTask("b", "big", 5, 15) in plan.tasks


def test_plan_learns_from_earlier_runs(chain):
    Path("platform.yaml").write_text("nodes: {one: {}}")
    chain.run()
    assert "earlier run" in chain.plan(platform="platform.yaml").basis


@pytest.mark.parametrize("given, seen", [({}, "007"), ({"depth": "a=b c"}, "a=b c"), ({"depth": 3}, "3")])
def test_set_overrides_a_parameter(given, seen):
    flow = weft.Workflow("flow", params={"depth": "007"})
    task = flow.task("a", 'echo "$depth"')
    assert flow.run(set=given).logs(task) == seen + "\n"


def test_a_misspelt_parameter_is_refused():
    flow = weft.Workflow("flow", params={"depth": 1})
    flow.task("a", "echo $depth")
    with pytest.raises(weft.WeftError, match="dpeth"):
        flow.run(set={"dpeth": 2})


def test_targets_run_with_what_they_need(chain):
    assert tasks_that_ran(chain.run(target=[weft.Task("b"), Path("d.txt")])) == {"a", "b", "d"}


def test_force_runs_a_task_with_what_it_reaches(chain):
    chain.run()
    assert tasks_that_ran(chain.run(resume=True, force=["a"])) == {"a", "b", "c"}


def test_only_runs_just_those_tasks(chain):
    chain.run()
    assert tasks_that_ran(chain.run(only=["b", "d"])) == {"b", "d"}


def test_named_inputs_are_variables(flow):
    Path("my ref.fa").write_text("ACGT\n")
    task = flow.task("a", 'cat "$ref"', inputs={"ref": Path("my ref.fa")})
    assert flow.run().logs(task) == "ACGT\n"


@pytest.mark.filterwarnings("ignore::weft.WeftWarning")
@pytest.mark.parametrize("keys", [{"container": Path("tools.sif")}, {"conda": "tools"}, {"modules": ["gcc"]}])
def test_a_task_may_name_an_environment(flow, keys):
    Path("tools.sif").touch()
    flow.task("a", "true", **keys)
    assert flow.check().tasks == 1
