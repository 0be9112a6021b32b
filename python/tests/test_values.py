"""Python's values reach the tasks unchanged."""

from datetime import timedelta
from pathlib import Path

import pytest

import weft

TEXTS = [
    "007", "no", "null", "~", "", " padded ", "1..3", "*.fits", "! x", "a: b #c", "{[,]}", "&a", "<<",
    "$HOME", "'\"\\", "\\u0041", "two\nlines\r\n\t", "\x01\x1b\x7f", "\x85\x9f\xa0", "é漢", "\u2028 \u2029",
    "\ufeff\ufffe\uffff", "🧬\U0010ffff",
]


def test_text_in_a_variable_stays_text(flow):
    for number, text in enumerate(TEXTS):
        flow.task(f"t{number}", f'printf %s "$TEXT" > {number}', env={"TEXT": text})
    flow.run()
    assert [Path(str(number)).read_bytes().decode() for number in range(len(TEXTS))] == TEXTS


def test_a_list_runs_without_a_shell(flow):
    task = flow.task("say", ["printf", "%s|", "$HOME; *", 7, 0.5, True, Path("a b")])
    assert flow.run().logs(task) == "$HOME; *|7|0.5|true|a b|"


def test_a_range_makes_a_sweep(flow):
    flow.task("n", "true", foreach={"n": range(0, 5, 2)})
    assert [task.name for task in flow.run().status().tasks] == ["n.0", "n.2", "n.4"]


def test_a_timedelta_is_a_duration(flow):
    task = flow.task("slow", "sleep 600", timeout=timedelta(milliseconds=50))
    assert flow.run().status().task(task).outcome == "timeout"


def test_a_path_may_be_a_key_of_any_length(flow):
    path = Path(*["d" * 200] * 8)
    flow.task("deep", ["touch", path], outputs={path: "1kB"})
    assert flow.run().status().succeeded


def test_a_key_that_is_none_is_left_out(flow):
    flow.task("a", "true", memory=None)
    assert flow.to_yaml().endswith('  "a": {"run": "true"}\n')


def test_a_set_is_written_in_a_fixed_order(flow):
    flow.task("a", "true", inputs=set("fbdeca"))
    assert '["a", "b", "c", "d", "e", "f"]' in flow.to_yaml()


def test_a_task_keeps_the_values_that_it_was_given(flow):
    command = ["echo", "first"]
    task = flow.task("a", command)
    command[1] = "second"
    assert flow.run().logs(task) == "first\n"


@pytest.mark.parametrize("value", [b"bytes", [None], object(), print])
def test_a_value_with_no_text_is_refused_at_once(flow, value):
    with pytest.raises(TypeError, match="expected text"):
        flow.task("a", value)


def test_top_level_keys_reach_weft():
    flow = weft.Workflow("flow", defaults={"env": {"WHO": "all"}})
    task = flow.task("a", "echo $WHO")
    assert flow.run().logs(task) == "all\n"
