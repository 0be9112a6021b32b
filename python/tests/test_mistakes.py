"""What weft finds wrong is shown at the user's own line."""

import pickle
from pathlib import Path

import pytest

import weft
from support import next_line, places


def refusal(flow, **flags):
    with pytest.raises(weft.WorkflowError) as raised:
        flow.run(**flags)
    return raised


def test_a_mistake_is_at_the_line_that_made_its_task(flow):
    flow.task("fine", "echo one\necho two \u2028 \x85 \r")
    file, line = next_line()
    flow.task("wrong", "true", coers=2)
    assert str(refusal(flow).value) == f"{file}:{line}: unknown key 'coers'; did you mean 'cores'?"


def test_every_mistake_is_reported(flow):
    first = next_line()
    flow.task("a", "true", cores="many")
    second = next_line()
    flow.task("b", "true", memory="much")
    assert places(refusal(flow)) == [first, second]


def test_a_mistake_in_a_top_level_key_is_at_the_workflow():
    place = next_line()
    flow = weft.Workflow("flow", resmue=True)
    flow.task("a", "true")
    assert places(refusal(flow)) == [place]


def test_a_workflow_with_no_tasks_is_refused_at_its_line():
    place = next_line()
    flow = weft.Workflow("flow")
    assert places(refusal(flow)) == [place]


def test_a_repeated_name_points_at_the_first_too(flow):
    file, line = next_line()
    flow.task("a", "true")
    flow.task("a", "false")
    assert refusal(flow).value.mistakes == (
        weft.Mistake(file, line + 1, f"task 'a' is repeated; the first is on {file}:{line}"),)


def test_two_writers_of_a_file_are_both_pointed_at(flow):
    file, line = next_line()
    flow.task("a", "touch x", outputs=["x"])
    flow.task("b", "touch x", outputs=["x"])
    assert f"{file}:{line + 1}: 'x' has two writers, 'a' ({file}:{line})" in str(refusal(flow).value)


@pytest.mark.parametrize("text", ["\0", "\udc80"], ids=["nul", "surrogate"])
def test_text_that_no_file_can_hold_is_a_mistake(flow, text):
    place = next_line()
    flow.task("a", ["echo", text])
    assert places(refusal(flow)) == [place]


@pytest.mark.parametrize("name", ["-dash", "a b", "a: b", "a:1: b", "🧬"])
def test_mistakes_are_found_under_any_workflow_name(name):
    flow = weft.Workflow(name)
    place = next_line()
    flow.task("a", "true", coers=2)
    assert places(refusal(flow)) == [place]


def test_a_mistake_in_another_file_stays_in_that_file(flow, sandbox):
    Path("samples.csv").write_text("id,size\na,1\nb,2,3\n")
    flow.task("a", "true", foreach={"table": "samples.csv"})
    assert places(refusal(flow)) == [(str(sandbox / "samples.csv"), 3)]


def test_a_mistake_is_not_also_printed_with_its_generated_line(flow, capsys):
    flow.task("a", "true", coers=2)
    refusal(flow)
    assert capsys.readouterr().err == ""


def test_an_error_survives_the_way_back_from_another_process(flow):
    flow.task("a", "true", coers=2)
    error = refusal(flow).value
    assert pickle.loads(pickle.dumps(error)).mistakes == error.mistakes


def test_a_warning_is_at_the_line_that_made_its_task(flow):
    place = next_line()
    flow.task("a", "true", foreach={"table": "later.csv"}, after=[flow.task("b", "false")])
    with pytest.warns(weft.WeftWarning) as caught:
        flow.run()
    assert [(warning.filename, warning.lineno) for warning in caught] == [place]


def test_a_wrong_flag_is_refused_in_the_words_of_weft(flow):
    flow.task("a", "true")
    with pytest.raises(weft.WeftError, match="neither on nor off"):
        flow.run(history=False)
