#include "app/run/execution.hpp"
#include "app/run/run_start.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "report/text/cost_text.hpp"

namespace weft::cli {
namespace {

/// Whether Slurm has started the user's own script again, and this is the run that it began before.
bool was_requeued_with(const std::string& run_dir, const std::string& job_id) {
  if (run_dir.empty() || job_id.empty() || slurm::restart_count() == 0) return false;
  const RunFolder run(run_dir);
  return run.holds_run() && journal::read(run.journal()).job_id == job_id;
}

void require_single_nodes(const Workflow& workflow) {
  for (const Step& step : workflow.steps) {
    if (step.nodes > 1)
      throw FileError(
          workflow.source, step.line,
          fmt::format("task '{}' spans nodes, which takes Slurm; submit it with sbatch --dag", step.name));
  }
}

/// Those that its plan uses, if terms or a saved plan choose them. Throws an InputError if no plan meets the
/// terms.
std::optional<Platform> nodes_for_objectives(const PreparedWorkflow& work, const Site& site,
                                             const RunOptions& options) {
  const PlanOptions planning = options.planning();
  if ((!work.objectives().any() && !planning.saved) || work.left().tasks.empty()) return std::nullopt;
  Platform platform = site.platform();
  work.tell_objectives_left();
  const std::string of_prices = work.objectives().any() ? price_caveat(platform) : "";
  if (work.objectives().any()) price_by_core_hours_if_free(platform);
  if (planning.saved) require_plan_fits(*planning.saved, work.whole(), platform);
  const Workflow expected = work.foreseen(&platform).value_or(work.left());
  const Costs costs(expected, platform);
  const bool picks_nodes = site.job_id().empty() && !options.platform.empty();
  const Plan plan = plan_for(costs, planning, work.objectives(),
                             {picks_nodes ? options.billing_mode() : BillingMode::whole_run, !picks_nodes});
  require_objectives_met(costs, plan);
  std::vector<std::string> caveats = planning.saved ? plan.caveats : std::vector<std::string>();
  caveats.insert(caveats.end(),
                 {of_prices, report::tight_deadline_text(work.objectives(), Seconds{0}, plan.range)});
  std::erase(caveats, "");
  std::ranges::for_each(caveats, say);
  const std::vector<NodeId> excluded = plan.plan_cost.value_or(PlanCost{}).excluded;
  std::vector<NodeId> used;
  for (const NodeId node : costs.nodes()) {
    if (!std::ranges::binary_search(excluded, node)) used.push_back(node);
  }
  return platform.subset(used);
}

}  // namespace

int run_command(Flags& flags) {
  std::string path;
  RunOptions options;
  LocalAgents local;
  flags.required("FILE", path, "The workflow");
  options.declare(flags);
  local.declare(flags);
  flags.parse();
  options.validate();
  if (options.tasks_are_jobs()) throw InputError("--mode jobs is for sbatch --dag and weft submit");

  WorkflowFile file = WorkflowFile::read(path);
  auto site = choose_site(local, options.platform);
  const bool has_remote_agents = !site->job_id().empty();
  options.take_default_from(file.workflow);
  const bool was_requeued = was_requeued_with(options.run_dir, site->job_id());
  RunStart start(std::move(file), options,
                 {was_requeued ? PreparedWorkflow::Purpose::coordination : PreparedWorkflow::Purpose::start,
                  has_remote_agents});
  PreparedWorkflow& work = start.work();
  if (start.has_nothing_to_do()) {
    work.explain();
    start.close_earlier_run();
    return kSuccess;
  }
  if (!has_remote_agents) require_single_nodes(work.left());
  work.require_runnable(site->platform());
  if (auto needed = nodes_for_objectives(work, *site, options);
      needed && !has_remote_agents && !options.platform.empty())
    site = local_site({}, needed);
  if (work.objectives().any()) site->price_if_free();
  start.enter(std::nullopt);

  Execution execution(start.run(), options, site->job_id());
  return execution.conclude([&] {
    if (const auto time_up = execution.execute(work, *site))
      start.run().journal().end(RunState::interrupted, time_up->reason);
  });
}

}  // namespace weft::cli
