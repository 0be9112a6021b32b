#include "weft/cli/execution.hpp"

#include <fmt/core.h>

#include "weft/cli/console.hpp"
#include "weft/cli/past_runs.hpp"
#include "weft/cli/progress_display.hpp"
#include "weft/cli/stand_ins.hpp"
#include "weft/cli/subcommands.hpp"
#include "weft/coordinator/coordinator.hpp"
#include "weft/coordinator/preflight.hpp"
#include "weft/model/needs.hpp"
#include "weft/os/logging.hpp"
#include "weft/report/platform_file.hpp"
#include "weft/report/prediction_text.hpp"
#include "weft/report/status_text.hpp"
#include "weft/store/run_index.hpp"

namespace weft::cli {

WorkflowFile as_it_will_run(WorkflowFile file, const RunOptions& options) {
  if (const auto scale = options.scale_of_replay()) replace_with_stand_ins(file.workflow, *scale);
  if (options.uses_history()) recall_history(file, true);
  return file;
}

void require_runnable(const WorkflowFile& file, const Platform& platform) {
  require_supported(file.workflow);
  require_inputs_present(file.workflow, file.folder());
  require_needs_met(file.workflow, platform);
}

RunFolder create_run(const WorkflowFile& file, const RunOptions& options,
                     std::optional<Seconds> predicted_makespan) {
  RunFolder folder = RunFolder::create(options.run_dir, file.workflow.name, file.text);
  journal::create(folder.journal(), file.workflow.name, file.path, predicted_makespan);
  run_index::add_started_here(folder);
  return folder;
}

Execution::Execution(RunFolder folder, RunOptions options, const std::string& job_id)
    : folder_(std::move(folder)), options_(std::move(options)), journal_(folder_.journal(), job_id) {
  os::log_to_file(folder_.logs() / "coordinator.log", options_.log_level);
  if (!job_id.empty()) run_index::add_job(job_id, folder_);
}

wire::RunPlaces Execution::places_for(const WorkflowFile& file) const {
  wire::RunPlaces places;
  places.set_workflow_folder(file.folder());
  places.set_log_folder(folder_.logs());
  places.set_output_folder(folder_.output());
  if (!options_.local_dir.empty()) places.set_local_parent(std::filesystem::absolute(options_.local_dir));
  places.set_log_level(options_.log_level);
  return places;
}

void Execution::execute(const WorkflowFile& file, Site& site) {
  Fleet fleet(site.launch(), places_for(file), signals_);
  site.survey(fleet, false);
  os::replace_file(folder_.platform(), report::platform_yaml(site.platform()));
  const Costs costs(file.workflow, site.platform(), CostModel::real);
  const Plan plan = predict(costs, options_.planning());
  say(fmt::format("{}: {} on {} of {}, predicted makespan {} ({})", file.workflow.name,
                  counted(costs.task_count(), "task"), counted(costs.node_count(), "node"),
                  site.description(), to_text(plan.makespan), plan.algorithm));
  say(report::range_text(plan.range, plan.basis));

  ProgressDisplay display;
  const auto show = [&](const RunStatus& status, Seconds now, std::optional<Attempt> ended) {
    display.update(status, now, ended);
  };
  Coordinator coordinator(costs, plan, options_.policy(), fleet, journal_, show);
  coordinator.run(since_start_.elapsed());
  if (options_.uses_history())
    keep_history(file,
                 digest_run(file.workflow, site.platform(), journal_.status(), coordinator.node_slowdowns()));
}

int Execution::conclude(const std::function<void()>& work) {
  try {
    work();
  } catch (const StopRequested& request) {
    journal_.end(RunState::cancelled, request.what());
  } catch (const std::exception& failure) {
    journal_.end(RunState::failed, failure.what());
    throw;
  }
  print_result(report::summary_text(journal_.status(), folder_.display_name()));
  return journal_.status().state == RunState::succeeded ? kSuccess : kRunFailed;
}

}  // namespace weft::cli
