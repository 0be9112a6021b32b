#include "report/text/explanation_text.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "report/text/table.hpp"

namespace weft::report {
namespace {

using Cause = Explanation::Cause;
constexpr Seconds kNothing{0.0005};

std::string clause_for(std::size_t cause, const Explanation::Part& part) {
  const bool is_more = part.seconds.count() > 0;
  const std::string time = to_text(std::chrono::abs(part.seconds));
  const std::string culprit = printable(part.culprit);
  switch (cause) {
    case Cause::estimates:
      return fmt::format("tasks took {} {} than estimated, most of all the task {}", time,
                         is_more ? "longer" : "less", culprit);
    case Cause::node_speed:
      return fmt::format("nodes that ran slower than measured added {}, most of all the node {}", time,
                         culprit);
    case Cause::transfers:
      return fmt::format("transfers took {} {} than planned", time, is_more ? "longer" : "less");
    case Cause::launch:
      return fmt::format("starting tasks took {} {} than planned", time, is_more ? "longer" : "less");
    case Cause::queue:
      return fmt::format("waits for further jobs were {} {} than planned", time,
                         is_more ? "longer" : "shorter");
    case Cause::retries:
      return fmt::format("retries added {}, most of all those of the task {}", time, culprit);
    case Cause::lost_nodes:
      return fmt::format("the loss of {}, or of work on it, added {}", culprit, time);
    case Cause::order:
      return fmt::format("another placement and order than planned {} {}", is_more ? "added" : "saved", time);
    case Cause::branches:
      return fmt::format("skipped tasks saved {}, most of all the task {}", time, culprit);
    default:
      return fmt::format("{} of the plan was never run", time);
  }
}

std::string outcome_sentence(const RunStatus& status, Seconds difference) {
  const std::string time = to_text(std::chrono::abs(difference));
  const bool is_late = difference.count() > 0;
  if (!status.makespan)
    return fmt::format("So far it is {} {} its plan.", time, is_late ? "behind" : "ahead of");
  if (status.state != RunState::succeeded) {
    const PerTask<TaskStatus>& tasks = status.tasks.with_placeholders();
    const auto failed = std::ranges::find(tasks, TaskState::failed, &TaskStatus::state);
    return fmt::format("It {}{} after {} of the predicted {}{}.",
                       status.state == RunState::failed ? "" : "was ", to_text(status.state),
                       to_text(*status.makespan), to_text(*status.makespan - difference),
                       failed == tasks.end() ? "" : ", as " + printable(failed->name) + " failed");
  }
  const bool is_in_range = status.predicted_range && *status.makespan >= status.predicted_range->low &&
                           *status.makespan <= status.predicted_range->high;
  const std::string_view range = is_in_range ? ", within the likely range" : ", outside the likely range";
  return fmt::format("It ended {} {} than {}predicted{}.", time, is_late ? "later" : "sooner",
                     status.epoch > status.epoch_of_round ? "first " : "",
                     status.predicted_range ? range : "");
}

/// A wait that went as planned is no part of the difference, but may be much of the run.
std::string queue_sentence(const RunStatus& status, const Explanation& explanation) {
  constexpr double kNotableShare = 0.05;
  if (explanation.queued <= status.elapsed * kNotableShare) return {};
  return fmt::format(" The path spent {} waiting in the queue for further jobs.",
                     to_text(explanation.queued));
}

}  // namespace

const CauseNames& names_of(std::size_t cause) {
  static constexpr std::array<CauseNames, Cause::kCount> kNames{{{"task_estimates", "task estimates"},
                                                                 {"node_speed", "node speed"},
                                                                 {"transfers", "transfers"},
                                                                 {"launch", "launch"},
                                                                 {"queue", "waits for jobs"},
                                                                 {"retries", "retries"},
                                                                 {"lost_nodes", "lost nodes"},
                                                                 {"order", "placement and order"},
                                                                 {"branches", "skipped branches"},
                                                                 {"not_run", "not run"}}};
  return kNames.at(cause);
}

std::string signed_time(Seconds time) {
  return (time.count() < 0 ? "-" : "+") + to_text(std::chrono::abs(time));
}

std::string why_text(const RunStatus& status, const Explanation& explanation) {
  constexpr double kWorthNaming = 0.25;
  constexpr double kNegligibleShare = 0.01;
  std::array<std::size_t, Cause::kCount> causes{};
  std::iota(causes.begin(), causes.end(), 0);
  const auto size_of = [&](std::size_t cause) {
    return std::chrono::abs(explanation.parts.at(cause).seconds);
  };
  // The main cause must have the same sign as the whole difference.
  std::ranges::stable_sort(causes, std::greater(), [&](std::size_t cause) {
    return explanation.parts.at(cause).seconds * explanation.difference.count();
  });
  std::ranges::stable_sort(std::span(causes).subspan(1), std::greater(), size_of);
  const Seconds negligible = status.predicted_makespan.value_or(Seconds{0}) * kNegligibleShare;
  if (later(size_of(causes[0]), size_of(causes[1])) < negligible)
    return outcome_sentence(status, explanation.difference) + " No one cause is worth naming." +
           queue_sentence(status, explanation);
  std::string reason = clause_for(causes[0], explanation.parts.at(causes[0]));
  if (size_of(causes[1]) > later(size_of(causes[0]) * kWorthNaming, kNothing))
    reason += "; " + clause_for(causes[1], explanation.parts.at(causes[1]));
  return fmt::format("{} Along the critical path{}, {}.{}", outcome_sentence(status, explanation.difference),
                     status.epoch > status.epoch_of_round ? ", which a later coordinator planned anew" : "",
                     reason, queue_sentence(status, explanation));
}

std::string explanation_table(const RunStatus& status, const Explanation& explanation) {
  std::vector<Row> rows{{"DIFFERENCE", "CAUSE"}};
  for (std::size_t cause = 0; cause < Cause::kCount; ++cause) {
    const Seconds time = explanation.parts.at(cause).seconds;
    if (std::chrono::abs(time) >= kNothing)
      rows.push_back({signed_time(time), std::string(names_of(cause).label)});
  }
  rows.push_back({signed_time(explanation.difference), "in all"});
  return table(rows) + why_text(status, explanation) + "\n\n";
}

std::vector<std::string> advice_texts(const Advice& advice) {
  std::vector<std::string> texts;
  if (advice.is_simulated_makespan && !advice.sizes.empty())
    texts.push_back(fmt::format("With these task times known and no setback, it would take about {}.",
                                to_text(advice.makespan)));
  for (const Advice::OtherSize& size : advice.sizes) {
    const double percent = 100 * ((size.makespan / advice.makespan) - 1);
    texts.push_back(fmt::format("With one {} {}, it would take {}.",
                                size.is_added ? "more node like" : "node fewer, without", size.node,
                                std::abs(percent) < 1
                                    ? "as long"
                                    : fmt::format("about {} ({:+.0f}%)", to_text(size.makespan), percent)));
  }
  for (const Advice::Excess& excess : advice.excesses) {
    const auto bytes = [](double count) { return to_text(Bytes{static_cast<std::int64_t>(count)}); };
    texts.push_back(excess.is_memory
                        ? fmt::format("{} asks for {} of memory, and used at most {}.", excess.step,
                                      bytes(excess.asked), bytes(excess.used))
                        : fmt::format("{} asks for {:.0f} cores, and {:.0f} would have done.", excess.step,
                                      excess.asked, std::max(std::ceil(excess.used), 1.0)));
  }
  return texts;
}

}  // namespace weft::report
