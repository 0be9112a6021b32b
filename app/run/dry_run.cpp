#include "app/run/dry_run.hpp"

#include <unordered_map>

#include "app/run/prepared_workflow.hpp"
#include "app/sites/site_choice.hpp"
#include "app/submit/announcement.hpp"
#include "app/submit/job_request.hpp"
#include "app/submit/mode_choice.hpp"
#include "planner/model/needs.hpp"
#include "weft/base/input_error.hpp"
#include "weft/search/planner.hpp"

namespace weft::app {

namespace {

/// Gives the predicted makespan, and fills in the nodes that it is for. Throws where the run would be
/// refused.
using Predict =
    std::function<Seconds(const PreparedWorkflow&, Workflow& expected, const RunConfig&, Platform& nodes)>;

DryRun try_with(const std::string& path, RunConfig config, const Predict& predict, Observer& observer) {
  WorkflowFile file = WorkflowFile::read(path, observer, config.parameters);
  config.take_default_from(file.workflow);
  const PreparedWorkflow work(std::move(file), config, nullptr, PreparedWorkflow::Purpose::dry_run, observer);
  work.require_safe(config.run_dir);
  DryRun dry{.name = work.whole().name, .left_out = work.left_out_count()};
  dry.up_to_date = work.whole().shown_task_count() - work.left().shown_task_count() - dry.left_out;
  if (work.left().tasks.empty()) return dry;

  Workflow expected = work.with_expected_tasks().value_or(work.left());
  Platform nodes;
  dry.makespan = predict(work, expected, config, nodes);
  dry.is_guess = expected.rests_on_guess();
  fit_scripts(expected, nodes);
  const Schedule schedule = make_plan(Costs(expected, nodes), {.algorithm = "heft"}).schedule;
  std::unordered_map<std::string_view, std::string_view> reasons;
  for (const TaskId task : work.whole().tasks.ids())
    reasons[work.whole().tasks[task].name] = work.start().decisions().by_task[task].reason;
  Selection selection(expected, work.file().folder(), config.choices);
  for (const TaskId id : expected.graph.task_order()) {
    const Task& task = expected.tasks[id];
    if (task.is_expanded || task.role == Role::subworkflow_end) continue;
    if (!reasons.contains(task.name) && selection.is_left_out(id)) {
      ++dry.left_out;
      continue;
    }
    std::string_view reason = reasons.contains(task.name)
                                  ? reasons[task.name]
                                  : "it is found during the run, and may be up to date";
    if (reason.empty()) reason = "it reads a glob, a table or a sub-workflow";
    if (!config.resumes()) reason = "every task runs without --resume";
    const bool is_known = !expected.step_of(id).estimate.is_guess();
    dry.tasks.push_back({task.name, std::string(reason),
                         is_known ? std::optional(schedule[id].end - schedule[id].start) : std::nullopt});
  }
  return dry;
}

}  // namespace

DryRun try_run(const std::string& path, RunConfig config, const LocalAgents& local, Observer& observer) {
  const Predict predict = [&](const PreparedWorkflow& work, Workflow& expected, const RunConfig& settled,
                              Platform& nodes) {
    work.require_inputs();
    nodes = choose_site(settled, local, observer)->platform();
    fit_scripts(expected, nodes);
    require_needs_met(expected, nodes);
    return make_plan(Costs(expected, nodes), settled.planning()).makespan;
  };
  return try_with(path, std::move(config), predict, observer);
}

DryRun try_submission(const std::string& path, RunConfig config, const os::Arguments& sbatch_flags,
                      Observer& observer) {
  const Predict predict = [&](const PreparedWorkflow& work, Workflow& expected, RunConfig settled,
                              Platform& nodes) {
    settled.mode = mode_within_limits(settled.mode, expected, sbatch::CommandLine(sbatch_flags), observer);
    const slurm::Request request = request_for(work, settled, sbatch_flags);
    if (!request.has_dependency()) work.require_inputs();
    RunPlan plan = plan_run(expected, settled, request, observer);
    if (!request.objectives.are_met_by(plan.job.score))
      throw InputError(missed_objectives_text(plan.job, request, plan.mode));
    nodes = std::move(plan.nodes);
    return plan.job.makespan;
  };
  return try_with(path, std::move(config), predict, observer);
}

}  // namespace weft::app
