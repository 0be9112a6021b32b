#include "app/submit/announcement.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "report/text/cost_text.hpp"
#include "report/text/prediction_text.hpp"
#include "slurm/commands/site_files.hpp"

namespace weft::app {
namespace {

std::string nodes_in_words(const slurm::NodeChoice& choice, const slurm::Request& request) {
  std::vector<std::string> names;
  for (const Node& node : choice.platform.nodes) names.push_back(node.name);
  const bool names_all = choice.is_pinned && (!choice.pin || choice.pin->named.size() == names.size());
  if (names_all || !request.required_nodes.empty()) return compress_hostlist(names);
  return fmt::format("{} like {}", counted(names.size(), "node"), compress_hostlist(names));
}

void announce_request(const slurm::NodeChoice& choice, Observer& observer) {
  constexpr Seconds kAtOnce{5};
  std::string flags = fmt::to_string(fmt::join(choice.size_flags, " "));
  if (choice.time_limit)
    flags += fmt::format("{}--time={:.0f}", flags.empty() ? "" : " ", choice.time_limit->count() / 60);
  if (!flags.empty()) observer.on_notice("asking for " + flags);
  if (!choice.held_back_by.empty())
    observer.on_notice("a larger job would end sooner, but for " + choice.held_back_by);
  if (choice.wait > slurm::kUnknownWait) {
    observer.on_notice("Slurm cannot say when it will start: it waits for jobs that have no time limit");
  } else if (choice.wait > kAtOnce) {
    observer.on_notice("Slurm expects it to start in " + to_text(choice.wait.value_or(kAtOnce)));
  }
  if (choice.wait > later(kAtOnce, choice.makespan) &&
      std::ranges::count(choice.size_flags, "--exclusive") > 0)
    observer.on_notice(
        "it waits for whole nodes; with --dag-mode=jobs, each task would take only what it needs");
}

std::string place_in_words(const RunPlan& plan, const slurm::Request& request) {
  if (plan.mode == RunMode::jobs) return "as a job each";
  return plan.mode == RunMode::elastic ? "in jobs that come and go"
                                       : "on " + nodes_in_words(plan.job, request);
}

void announce_further_jobs(const RunPlan& plan, Observer& observer) {
  constexpr std::size_t kMostLines = 6;
  observer.on_notice(fmt::format("that job asks for others as the tasks need them{}{}",
                                 plan.reason.empty() ? "" : ", since ",
                                 plan.reason + (plan.further_jobs.empty() ? "; none is planned yet" : ":")));
  for (const RunPlan::Jobs& jobs : plan.further_jobs | std::views::take(kMostLines)) {
    observer.on_notice(fmt::format("  {} in {} with {}{}, from {} to {}", counted(jobs.count, "job"),
                                   jobs.partition,
                                   jobs.nodes > 1 ? fmt::format("{} nodes of ", jobs.nodes) : "",
                                   to_text(jobs.each), to_text(jobs.start), to_text(jobs.end)));
  }
  std::size_t more = 0;
  for (const RunPlan::Jobs& jobs : plan.further_jobs | std::views::drop(kMostLines)) more += jobs.count;
  if (more > 0)
    observer.on_notice(fmt::format("  and {}, from {} on", counted(more, "more job"),
                                   to_text(plan.further_jobs[kMostLines].start)));
}

}  // namespace

void announce_job(const Workflow& workflow, const RunPlan& plan, const slurm::Request& request,
                  Observer& observer) {
  const slurm::NodeChoice& choice = plan.job;
  const bool is_one_job = plan.mode == RunMode::allocation;
  const std::string place = place_in_words(plan, request);
  observer.on_notice(fmt::format("{}: {} {}, predicted makespan {} ({})", workflow.name,
                                 counted(workflow.shown_task_count(), "task"), place,
                                 to_text(choice.makespan), choice.algorithm));
  observer.on_notice(report::range_text(choice.range, choice.basis));
  if (request.objectives.any() || !request.planned_nodes.empty())
    observer.on_notice("predicted " + report::price_text(choice.score) + ", in partition " +
                       choice.partition.name);
  if (const std::string doubt = report::tight_deadline_text(
          request.objectives, choice.score.makespan - choice.makespan, choice.range);
      !doubt.empty())
    observer.on_notice(doubt);
  if (request.objectives.deadline && request.has_dependency())
    observer.on_notice("the wait for --dependency counts against the deadline, and is not foreseen");
  for (const std::string& caveat : choice.caveats) observer.on_notice(caveat);
  if (!choice.unmeasured.empty()) observer.on_notice(choice.unmeasured);
  if (workflow.may_grow() && !request.min_nodes && is_one_job) {
    observer.on_notice("if that will need more nodes, ask for them with -N");
  } else if (choice.is_modest && workflow.tasks.size() > static_cast<std::size_t>(choice.size.cpus)) {
    observer.on_notice("a guess gets a small job; for a larger one, give the tasks an estimate, or use -N");
  }
  announce_request(choice, observer);
  if (plan.mode == RunMode::elastic) announce_further_jobs(plan, observer);
  if (!request.unfollowed_flag.empty() && is_one_job) {
    observer.on_notice(fmt::format("with --{}, Slurm picks the nodes, and the run plans again on those",
                                   request.unfollowed_flag));
  } else if (choice.has_stand_ins) {
    observer.on_notice(
        "the site does not show its nodes, so Slurm picks them, and the run plans again on those");
  }
  const auto unnamed = choice.time_limit ? choice.time_limit : choice.partition.default_time;
  const auto limit = request.names_time ? request.time_limit : unnamed;
  if (limit && choice.makespan > *limit) {
    observer.on_notice(fmt::format("the run is longer than the job's time limit of {}, so {}",
                                   to_text(*limit),
                                   slurm::site_policy().allows_successors ? "it will go on in further jobs"
                                                                          : "you will have to resume it"));
  }
}

std::string missed_objectives_text(const slurm::NodeChoice& nearest, const slurm::Request& request,
                                   RunMode mode) {
  const Score without_wait{nearest.makespan, nearest.score.cost, nearest.score.risk};
  const Seconds wait = nearest.score.makespan - nearest.makespan;
  std::string if_waiting = wait >= slurm::kUnknownWait ? ", and Slurm cannot say when that would start"
                                                       : ", after " + to_text(wait) + " in the queue";
  if (!nearest.wait) if_waiting = ", and Slurm would refuse that job; without the deadline, sbatch says why";
  const std::string place = mode == RunMode::jobs ? "a job for each task" : nodes_in_words(nearest, request);
  return report::refusal_text(request.objectives, without_wait, place, nearest.algorithm == kSavedPlan) +
         (wait > Seconds{1} ? if_waiting : "") +
         (nearest.unmeasured.empty() ? "" : "\nweft: " + nearest.unmeasured);
}

}  // namespace weft::app
