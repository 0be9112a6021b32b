#include "app/submit/successors.hpp"

#include <thread>

#include "app/submit/submission.hpp"
#include "base/os/host.hpp"
#include "slurm/commands/allocation.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/job_limits.hpp"
#include "slurm/commands/site_files.hpp"
#include "slurm/sizing/successor.hpp"

namespace weft::app {
namespace {

constexpr std::string_view kForbidden = "and this site lets no job submit a successor";

/// Gives the successor's id, unless that job has already ended.
std::optional<std::string> submit_successor(const Predecessor& job, const Successor& next,
                                            Observer& observer) {
  const Submission submission = prepare_successor(*job.run, job.submitted, next, observer);
  if (run_sbatch(submission, next.sbatch_flags, slurm::environment_outside_job(), observer).code != 0)
    throw std::runtime_error("Slurm did not take a successor");
  auto successor = slurm::find_job_for(job.run->folder().path());
  if (successor) slurm::pass_on_dependents(job.job_id, *successor);
  return successor;
}

bool can_have_more_time(const Predecessor& job, Seconds limit) {
  const slurm::Partition partition = slurm::Partition::read(os::variable("SLURM_JOB_PARTITION").value_or(""));
  // A job of this size counts, as a smaller one that may last longer would also be slower.
  slurm::JobSize size;
  for (const int cores : slurm::parse_cpus_per_node(os::variable("SLURM_JOB_CPUS_PER_NODE").value_or("1")))
    size.add_node({.cores = cores});
  const auto most = slurm::JobLimits::read(partition, slurm::Charge::of_this_job()).most_time(size);
  return !slurm::Request(sbatch::CommandLine(job.submitted.sbatch_flags)).names_time &&
         (!most || *most > limit);
}

}  // namespace

void go_on_without_nodes(const Predecessor& job, const std::vector<std::string>& dead, Observer& observer) {
  constexpr int kTries = 4;
  if (!slurm::site_policy().allows_successors)
    return job.run->journal().end(RunState::interrupted,
                                  fmt::format("its batch host was lost, {}", kForbidden));
  const sbatch::CommandLine first(job.submitted.sbatch_flags);
  for (int tried = 1;; ++tried) {
    try {
      // Every second try allows the lost nodes, in case the run cannot do without them. That job waits for
      // them.
      submit_successor(
          job, {slurm::successor_flags(first, tried % 2 == 1 ? dead : std::vector<std::string>())}, observer);
      return;
    } catch (const std::runtime_error& failure) {
      observer.on_notice(failure.what());
      if (tried == kTries)
        return job.run->journal().end(
            RunState::interrupted,
            std::string("its batch host was lost, and no job could take over: ") + failure.what());
    }
    if (tried % 2 == 0) std::this_thread::sleep_for(job.submitted.config.node_timeout);
  }
}

void go_on_after_time_limit(const Predecessor& job, const Execution::TimeUp& time_up, Observer& observer) {
  constexpr double kGrowth = 4;
  journal::Writer& journal = job.run->journal();
  if (!time_up.made_progress && !can_have_more_time(job, time_up.limit)) {
    return journal.end(
        RunState::failed,
        fmt::format("no task ended in a whole job of {}: {}; give it more with --time or "
                    "another partition, or have the task save its state, with checkpoint and updates",
                    to_text(time_up.limit), time_up.reason));
  }
  os::Arguments flags = slurm::successor_flags(sbatch::CommandLine(job.submitted.sbatch_flags), {});
  flags.push_back("--dependency=afterany:" + job.job_id);
  try {
    if (!slurm::site_policy().allows_successors)
      return journal.end(RunState::interrupted, fmt::format("{}, {}", time_up.reason, kForbidden));
    observer.on_notice(time_up.reason + "; the run goes on in another job");
    const auto successor = submit_successor(job, {flags, time_up.limit * kGrowth}, observer);
    // A cancel that came meanwhile was meant for the run.
    if (successor && slurm::is_cancelled(job.job_id)) slurm::ask({"scancel", *successor});
  } catch (const std::runtime_error& failure) {
    journal.end(RunState::interrupted,
                fmt::format("{}, and no job could take over: {}", time_up.reason, failure.what()));
  }
}

}  // namespace weft::app
