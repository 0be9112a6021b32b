#include "formats/expand/build_workflow.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "formats/batch/batch_script.hpp"
#include "formats/expand/cycles.hpp"
#include "formats/expand/deferred_expansions.hpp"
#include "formats/expand/handler_wiring.hpp"
#include "formats/expand/input_linker.hpp"
#include "formats/expand/member_steps.hpp"
#include "formats/expand/named_files.hpp"
#include "formats/expand/output_linker.hpp"
#include "formats/expand/task_names.hpp"
#include "formats/expand/verification.hpp"

namespace weft::formats {

namespace {

void reserve_within_limits(Workflow& workflow, const IdVector<StepId, MemberTemplate>& templates) {
  std::size_t tasks = 0;
  std::size_t paths = 0;
  std::size_t outputs = 0;
  for (const StepId step : templates.ids()) {
    const MemberTemplate& members = templates[step];
    tasks += members.sweep.size();
    paths += members.sweep.size() * (members.inputs.size() + members.outputs.size() + members.updates.size());
    outputs += members.sweep.size() * members.outputs.size();
    const double text = members.sweep.text_bytes() +
                        static_cast<double>(workflow.steps[step].name.size() * members.sweep.size());
    if (static_cast<double>(workflow.text_bytes) + text > limits::kTextBytes)
      throw FileError(workflow.source, workflow.steps[step].line, "the workflow is " + limits::past_text());
    workflow.text_bytes += static_cast<std::size_t>(text);
    if (tasks > limits::kTasks || paths > limits::kPaths) {
      throw FileError(workflow.source, workflow.steps[step].line,
                      fmt::format("the workflow is past the limit of {} tasks or {} inputs and outputs",
                                  limits::kTasks, limits::kPaths));
    }
  }
  workflow.tasks.reserve(tasks);
  workflow.files.reserve(outputs);
}

/// Runs `work` on every task. After a mistake it skips the step's other members, which would only repeat it.
template <class Work>
void for_each_task(const BuildContext& context, Mistakes& mistakes, Work work) {
  const PerTask<Task>& tasks = context.workflow->tasks;
  std::optional<StepId> mistaken;
  for (const TaskId task : tasks.ids()) {
    if (tasks[task].step == mistaken) continue;
    try {
      work(task);
    } catch (const FileError& mistake) {
      mistakes.add(mistake);
      mistaken = tasks[task].step;
      if (context.dependencies.is_past_limit() || context.workflow->text_bytes > limits::kTextBytes)
        mistakes.throw_if_any();
    }
  }
}

void link_after(BuildContext& context, const TaskNames& names, TaskId task) {
  const PerTask<Task>& tasks = context.workflow->tasks;
  for (const auto& [typed, kind, is_inherited] : context.template_of(task).awaited) {
    const auto parents = names.resolve(task, typed);
    if (!parents || (is_inherited && tasks[parents->first].step == tasks[task].step)) continue;
    context.dependencies.add_after(task, *parents, kind);
    if (context.scope_of(task).varies(typed)) follow_if_same_sources(context, task, parents->first);
  }
}

void set_folder(BuildContext& context, TaskId task) {
  if (context.is_sweep_task(task)) return;
  const MemberTemplate& members = context.template_of(task);
  if (members.script != nullptr) context.workflow->tasks[task].dir = members.script->dir;
  if (members.dir) context.workflow->tasks[task].dir = context.path_for(task, *members.dir);
}

}  // namespace

void build_workflow(Workflow& workflow, const IdVector<StepId, MemberTemplate>& templates,
                    std::shared_ptr<const Origin> origin, Extent extent) {
  reserve_within_limits(workflow, templates);
  BuildContext context(workflow, templates, std::move(origin), extent);
  TaskNames names(context);
  OutputLinker outputs(context);
  InputLinker inputs(context);
  Mistakes mistakes;

  for (const StepId step : workflow.steps.ids()) names.add_tasks(step, mistakes);
  for_each_task(context, mistakes, [&](TaskId task) {
    outputs.add_outputs(task);
    add_expansion(context, task);
  });
  for_each_task(context, mistakes, [&](TaskId task) { outputs.add_updates(task); });
  for_each_task(context, mistakes, [&](TaskId task) {
    outputs.require_sole_writer(task);
    link_after(context, names, task);
    inputs.add_inputs(task);
    name_files(context, task);
    set_folder(context, task);
  });
  mistakes.throw_if_any();

  std::move(context.dependencies).finish();
  require_no_cycle(workflow, "after or inputs");
  if (!context.is_plain) {
    verify(workflow, context.files.duplicate_outputs(),
           [&](TaskId task) { return context.template_of(task).requires_all; });
    wire_handlers(workflow);
  }
  give_members_their_steps(context);
}

}  // namespace weft::formats
