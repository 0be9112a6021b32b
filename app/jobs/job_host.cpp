#include "app/jobs/job_host.hpp"

#include <array>
#include <cerrno>

#include <fmt/format.h>

#include "app/jobs/job_files.hpp"
#include "app/sites/agent_grant.hpp"
#include "base/os/signals.hpp"
#include "base/os/stopwatch.hpp"
#include "runtime/fleet/launchers.hpp"
#include "runtime/lock/run_lock.hpp"
#include "runtime/wire/sockets.hpp"
#include "slurm/commands/allocation.hpp"
#include "slurm/commands/further_jobs.hpp"
#include "slurm/commands/queue.hpp"
#include "slurm/commands/step_tools.hpp"
#include "slurm/commands/step_variables.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {
namespace {

bool is_given_up(const JobFiles& files) {
  return !os::exists_after_refresh(files.order()) && errno == ENOENT;
}

/// A coordinator that was killed with its job could not cancel the others, so the first to notice does.
bool has_run_died(const RunFolder& run, const wire::FurtherJob& order, const std::string& job_id) try {
  if (RunLock::is_held(run.locks()) || slurm::is_running(order.own_job())) return false;
  std::vector<std::string> others;
  for (const std::string& name : JobFiles::names_with(run, JobFiles::kId)) {
    if (const std::string id = os::read_file(JobFiles(run, name).id()); id != job_id) others.push_back(id);
  }
  slurm::cancel_jobs(others);
  return true;
} catch (const std::runtime_error&) {
  // Slurm does not answer, or another job is tidying up.
  return false;
}

/// Also gives the run's places what this job's tasks need.
os::Arguments command_of_agents(const slurm::Allocation& allocation, const JobFiles& files,
                                wire::FurtherJob& order) {
  const bool is_for_task = !order.task_log().empty();
  const slurm::JobGrant grant = is_for_task ? slurm::JobGrant{} : allocation.read_grant();
  os::Arguments agent = agent_command_for(os::this_program(), grant);
  agent.insert(agent.end(), {"--of-job", files.name()});
  wire::RunPlaces& places = *order.mutable_bootstrap()->mutable_run();
  // Only the agents of the run's own job may replace it.
  places.clear_rescue();
  if (is_for_task) {
    agent.insert(agent.end(), {"--task-log", order.task_log()});
    return agent;
  }
  places.set_tools_folder(slurm::write_step_tools(files.tools(), grant));
  places.clear_srun_variables();
  for (const std::string& entry : slurm::srun_variables_for_tasks(os::environment()))
    places.add_srun_variables(entry);
  return slurm::Allocation::once_on_each_of(allocation.nodes, agent, grant.gpu_flags_for(allocation.nodes));
}

/// The job goes on when it is asked to end, as its tasks may need time to save their state. Slurm signals a
/// job step itself.
void take_signals(os::SignalQueue& signals, const Launchers& launchers, bool has_step) {
  const auto stop = signals.take_stop_request();
  const std::set<int> others = signals.take_user_signals();
  if (stop && !has_step) launchers.pass_on(*stop);
  for (const int signal : has_step ? std::set<int>() : others) launchers.pass_on(signal);
}

}  // namespace

void host_further_job(const RunFolder& run, const std::string& name) {
  constexpr Seconds kBetweenLooks{2};
  constexpr Seconds kBetweenQueries{10};
  os::SignalQueue signals;
  const auto allocation = slurm::Allocation::around_us();
  if (!allocation) throw InputError("this command is for the jobs that weft submits");
  const JobFiles files(run, name);
  if (is_given_up(files)) return;
  wire::FurtherJob order;
  if (!order.ParseFromString(os::read_file(files.order())))
    throw std::runtime_error(files.order().native() + " is damaged");
  if (has_run_died(run, order, allocation->job_id)) return;

  const os::Arguments command = command_of_agents(*allocation, files, order);
  Launchers launchers(order.bootstrap());
  launchers.start(command, {});
  for (os::Stopwatch since_query; !launchers.reap();) {
    wire::wait_for_input({}, std::array{signals.descriptor()}, kBetweenLooks);
    take_signals(signals, launchers, order.task_log().empty());
    if (is_given_up(files)) return;
    if (since_query.elapsed() < kBetweenQueries) continue;
    since_query.restart();
    if (has_run_died(run, order, allocation->job_id)) return;
  }
  const std::vector<wire::AgentFailure> failures = launchers.take_failures();
  if (!is_given_up(files))
    os::replace_file(files.ended(), failures.empty()
                                        ? ""
                                        : fmt::format("{}: {}", failures.front().node, failures.front().why));
}

}  // namespace weft::app
