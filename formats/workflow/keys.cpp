#include "formats/workflow/keys.hpp"

#include <array>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "formats/syntax/values.hpp"
#include "formats/workflow/key_readers.hpp"
#include "formats/workflow/key_writers.hpp"
#include "formats/workflow/section_keys.hpp"

namespace weft::formats {
namespace {

using Value = const YamlValue&;

// A row needs a name, a type, a description and a reader, and docs/workflow.md must describe it.
// clang-format off
constexpr auto kKeys = std::to_array<Key>({
    // The top level
    {.section = Section::file,
     .name = "name",
     .rank = 1,
     .type = ValueType::text,
     .description = "The workflow's name.",
     .read = [](Value value, FileDraft& file) { file.name = value.text(); },
     .write = [](const Workflow& workflow, TaskId) -> Written { return workflow.name; }},
    {.section = Section::file,
     .name = "resume",
     .rank = 5,
     .type = ValueType::boolean,
     .description = "Whether every run does only what is missing or has changed.",
     .read = [](Value value, FileDraft& file) { file.resumes = read_boolean(value); }},
    {.section = Section::file,
     .name = "defaults",
     .rank = 2,
     .type = ValueType::task_keys,
     .description = "Keys for every task that does not set them itself.",
     .read = [](Value value, FileDraft& file) {
       file.defaults = SectionKeys::of(Section::task).check(value);
     }},
    {.section = Section::file,
     .name = "setups",
     .rank = 4,
     .type = ValueType::named_setups,
     .description = "Set-ups that tasks can name.",
     .read = [](Value value, FileDraft& file) { file.setups = read_named_setups(value); }},
    {.section = Section::file,
     .name = "tasks",
     .rank = 3,
     .type = ValueType::named_tasks,
     .description = "A map from each task's name to its keys.",
     .read = [](Value value, FileDraft& file) { file.tasks = value; }},

    // A task's variables, order and files. They precede the action, as a script uses and extends them.
    {.name = "env",
     .rank = 10,
     .type = ValueType::variables,
     .description = "Environment variables for the task.",
     .inheritance = Inheritance::merged,
     .read = [](Value value, TaskDraft& task) { merge_env(value, task.step.env); }},
    {.name = "dir",
     .rank = 11,
     .type = ValueType::path,
     .description = "The folder in which the task runs.",
     .read = [](Value value, TaskDraft& task) { task.members.dir = value; }},
    {.name = "foreach",
     .rank = 12,
     .type = ValueType::section,
     .description = "Makes one task for each combination of these variables' values.",
     .read = [](Value value, TaskDraft& task) { if (!value.is_empty()) task.members.sweep = Sweep(value); }},
    {.name = "after",
     .rank = 2,
     .type = ValueType::task_names,
     .description = "Tasks that must succeed first.",
     .read = [](Value value, TaskDraft& task) { add_awaited(value, EdgeKind::after, task); },
     .write = write_after},
    {.name = "after_failed",
     .rank = 20,
     .type = ValueType::task_names,
     .description = "Tasks whose failure this one handles.",
     .read = [](Value value, TaskDraft& task) { add_awaited(value, EdgeKind::failure, task); }},
    {.name = "after_ended",
     .rank = 21,
     .type = ValueType::task_names,
     .description = "Tasks that must end first, in whatever way.",
     .read = [](Value value, TaskDraft& task) { add_awaited(value, EdgeKind::end, task); }},
    {.name = "inputs",
     .rank = 3,
     .type = ValueType::paths,
     .description = "The paths or patterns that the task reads.",
     .read = [](Value value, TaskDraft& task) { task.members.inputs = value.items(); },
     .write = write_inputs},
    {.name = "outputs",
     .rank = 4,
     .type = ValueType::sized_paths,
     .description = "The paths that the task must write.",
     .read = [](Value value, TaskDraft& task) { task.members.outputs = read_outputs(value); },
     .write = write_outputs},
    {.name = "updates",
     .rank = 29,
     .type = ValueType::sized_paths,
     .description = "The paths that the task changes in place.",
     .read = [](Value value, TaskDraft& task) { task.members.updates = read_outputs(value); }},
    {.name = "temp",
     .rank = 30,
     .type = ValueType::sized_paths,
     .description = "Outputs that are deleted after their last reader has succeeded.",
     .excludes = {"workflow",
                  "a sub-workflow names its temp files in its own file, on the tasks that write them"},
     .read = read_temp},

    // A task's action
    {.name = "run",
     .rank = 1,
     .type = ValueType::command,
     .description = "The command that the task runs.",
     .inheritance = Inheritance::action,
     .read = [](Value value, TaskDraft& task) { task.step.command = read_command(value); },
     .write = write_run},
    {.name = "script",
     .rank = 17,
     .type = ValueType::command,
     .description = "A batch script that the task runs, with its arguments.",
     .inheritance = Inheritance::action,
     .read = read_batch_script},
    {.name = "workflow",
     .rank = 26,
     .type = ValueType::path,
     .description = "A workflow file whose tasks take this task's place.",
     .inheritance = Inheritance::action,
     .read = [](Value value, TaskDraft& task) { task.members.workflow = value; }},

    // A task's resources and time
    {.name = "cores",
     .rank = 6,
     .type = ValueType::count,
     .description = "The cores that the task occupies on each of its nodes.",
     .is_set_by = [](const BatchScript& script) { return script.needs.cores > 1; },
     .read = [](Value value, TaskDraft& task) {
       task.step.needs.cores = read_count(value, 1, limits::kCores);
     },
     .write = [](const Workflow& workflow, TaskId task) -> Written {
       const int cores = workflow.step_of(task).needs.cores;
       return cores > 1 ? std::to_string(cores) : "";
     }},
    {.name = "memory",
     .rank = 7,
     .type = ValueType::size,
     .description = "The memory that the task occupies on each of its nodes.",
     .is_set_by = [](const BatchScript& script) { return script.needs.memory.count > 0; },
     .read = [](Value value, TaskDraft& task) { task.step.needs.memory = value.as(parse_memory); },
     .write = [](const Workflow& workflow, TaskId task) -> Written {
       const Bytes memory = workflow.step_of(task).needs.memory;
       return memory.count > 0 ? fmt::format("{}B", memory.count) : "";
     }},
    {.name = "gpus",
     .rank = 13,
     .type = ValueType::count,
     .description = "The GPUs that the task occupies on each of its nodes.",
     .is_set_by = [](const BatchScript& script) { return script.needs.gpus > 0; },
     .read = [](Value value, TaskDraft& task) {
       task.step.needs.gpus = read_count(value, 0, limits::kCores);
     }},
    {.name = "nodes",
     .rank = 18,
     .type = ValueType::count,
     .description = "The number of nodes that the task spans.",
     .is_set_by = [](const BatchScript& script) { return script.nodes > 1; },
     .read = [](Value value, TaskDraft& task) { task.step.nodes = read_count(value, 1, limits::kNodes); }},
    {.name = "constraint",
     .rank = 14,
     .type = ValueType::constraint,
     .description = "The features that the task's node must have.",
     .is_set_by = [](const BatchScript& script) { return !script.constraint.features.empty(); },
     .read = [](Value value, TaskDraft& task) { task.step.constraint = read_constraint(value); }},
    {.name = "timeout",
     .rank = 9,
     .type = ValueType::duration,
     .description = "The time limit for each attempt.",
     .is_set_by = [](const BatchScript& script) { return script.time_limit.has_value(); },
     .read = [](Value value, TaskDraft& task) { task.step.timeout = read_timeout(value); }},
    {.name = "estimate",
     .rank = 5,
     .type = ValueType::estimate,
     .description = "The task's run time on a node of speed 1.",
     .read = [](Value value, TaskDraft& task) { task.step.estimate = read_estimate(value); },
     .write = [](const Workflow& workflow, TaskId task) -> Written {
       const auto time = workflow.step_of(task).estimate.at_unit_speed;
       return time ? fmt::format("{}s", time->count()) : "";
     }},

    // A task's retries
    {.name = "retries",
     .rank = 8,
     .type = ValueType::count,
     .description = "How many more attempts the task gets after a failure.",
     .read = [](Value value, TaskDraft& task) {
       task.step.retries = read_count(value, 0, limits::kRetries);
     }},
    {.name = "retry_delay",
     .rank = 15,
     .type = ValueType::duration,
     .description = "The wait before the first retry.",
     .read = [](Value value, TaskDraft& task) { task.step.retry_delay = value.as(parse_duration_or_zero); }},
    {.name = "escalate",
     .rank = 16,
     .type = ValueType::section,
     .description = "How much more a retry gets of what the last attempt ran out of.",
     .read = [](Value value, TaskDraft& task) { task.step.escalation = read_escalation(value); }},

    // A task's rules
    {.name = "when",
     .rank = 25,
     .type = ValueType::command,
     .description = "A command that decides whether the task runs.",
     .read = [](Value value, TaskDraft& task) {
       task.rules().condition = read_shell_command(value, value.label());
     }},
    {.name = "repeat",
     .rank = 27,
     .type = ValueType::section,
     .description = "Makes the task a loop.",
     .read = read_loop},
    {.name = "join",
     .rank = 23,
     .type = ValueType::choice,
     .description = "Whether the task waits for all or any of the tasks in its after.",
     .needs = {"after",
               "this join can never be met: 'join' is about the tasks in 'after', and there are none"},
     .read = read_join},
    {.name = "wait",
     .rank = 24,
     .type = ValueType::duration,
     .description = "How long the task waits for the rest of its after, once the first has ended.",
     .needs = {"after",
               "this join can never be met: 'wait' is about the tasks in 'after', and there are none"},
     .read = [](Value value, TaskDraft& task) {
       if (task.awaits(EdgeKind::after)) task.rules().join_timeout = value.as(parse_duration);
     }},
    {.name = "recovers",
     .rank = 22,
     .type = ValueType::boolean,
     .description = "Whether the task's success lets the run go on after the failures that it handles.",
     .read = read_recovers},
    {.name = "max_parallel",
     .rank = 19,
     .type = ValueType::count,
     .description = "How many of the sweep's members may run at once.",
     .read = [](Value value, TaskDraft& task) {
       limit_parallel_members(task, read_count(value, 1, limits::kTasks));
     }},
    {.name = "setup",
     .rank = 28,
     .type = ValueType::setup,
     .description = "A command that must run once on the task's node first.",
     .excludes = {"workflow", "a sub-workflow names its set-ups in its own file"},
     .read = read_task_setup},

    // The maps inside those keys
    {.section = Section::setup,
     .name = "run",
     .type = ValueType::command,
     .description = "The set-up's command.",
     .if_missing = "a set-up needs 'run'",
     .read = [](Value value, Setup& setup) { setup.script = read_shell_command(value, value.label()); }},
    {.section = Section::setup,
     .name = "estimate",
     .type = ValueType::duration,
     .description = "The set-up's run time on a node of speed 1.",
     .read = [](Value value, Setup& setup) { setup.estimate = value.as(parse_estimate); }},
    {.section = Section::setup,
     .name = "timeout",
     .type = ValueType::duration,
     .description = "The set-up's time limit.",
     .read = [](Value value, Setup& setup) { setup.timeout = value.as(parse_duration); }},
    {.section = Section::escalate,
     .name = "memory",
     .type = ValueType::factor,
     .description = "The factor by which the memory grows.",
     .read = [](Value value, Escalation& escalation) { escalation.memory = value.as(parse_factor); }},
    {.section = Section::escalate,
     .name = "timeout",
     .type = ValueType::factor,
     .description = "The factor by which the time limit grows.",
     .read = [](Value value, Escalation& escalation) { escalation.timeout = value.as(parse_factor); }},
    {.section = Section::repeat,
     .name = "until",
     .type = ValueType::command,
     .description = "A command whose success ends the loop.",
     .if_missing = "this loop could only fail, as it lacks 'until'; write repeat: {until: COMMAND, max: N}",
     .read = [](Value value, Rules& rules) { rules.until = read_shell_command(value, value.label()); }},
    {.section = Section::repeat,
     .name = "max",
     .type = ValueType::count,
     .description = "The most iterations that the loop may run.",
     .if_missing = "this loop has no bound, as it lacks 'max'; write repeat: {until: COMMAND, max: N}",
     .read = [](Value value, Rules& rules) {
       rules.most_iterations = read_count(value, 1, limits::kIterations);
     }},
    {.section = Section::foreach,
     .name = "table",
     .type = ValueType::path,
     .description = "A sample sheet whose columns are variables.",
     .read = read_table_source},
    {.section = Section::sweep_values,
     .name = "glob",
     .type = ValueType::path,
     .description = "A pattern whose matches are the variable's values.",
     .read = [](Value value, SourceDraft& source) { source = Sweep::Unread{Source::Kind::glob, value}; }},
});
// clang-format on

}  // namespace

std::span<const Key> workflow_keys() { return kKeys; }

}  // namespace weft::formats
