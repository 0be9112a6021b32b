#include "weft/status/scaling.hpp"

#include <map>
#include <set>

#include <fmt/core.h>

namespace weft {
namespace {

/// time = serial + parallel / cores
struct AmdahlLaw {
  double serial = 0;
  double parallel = 0;
};

/// Fits by least squares of the relative errors, with neither part negative. With only one size, it assumes
/// ideal scaling.
AmdahlLaw fit_amdahl(const std::vector<ScalingPoint>& points, bool has_one_size) {
  // Each point gives one equation, serial * s + parallel * p = 1.
  double ss = 0;
  double sp = 0;
  double pp = 0;
  double sum_s = 0;
  double sum_p = 0;
  for (const ScalingPoint& point : points) {
    if (point.is_estimated()) continue;
    const double s = 1 / point.time.count();
    const double p = s / point.size.total();
    ss += s * s;
    sp += s * p;
    pp += p * p;
    sum_s += s;
    sum_p += p;
  }
  const AmdahlLaw ideal{0, sum_p / pp};
  if (has_one_size) return ideal;
  const double determinant = (ss * pp) - (sp * sp);
  const AmdahlLaw law{((sum_s * pp) - (sum_p * sp)) / determinant,
                      ((sum_p * ss) - (sum_s * sp)) / determinant};
  if (law.parallel < 0) return {sum_s / ss, 0};
  return law.serial < 0 ? ideal : law;
}

std::string why_unfinished(const TaskStatus& task) {
  if (task.state == TaskState::pending) return "has not run yet";
  if (task.state == TaskState::running) return "is still running";
  if (task.state != TaskState::failed || task.attempts.empty())
    return fmt::format("was {}", to_text(task.state));
  const AttemptStatus& last = task.attempts.back();
  return last.outcome == Outcome::timeout ? "timed out" : "failed: " + last.cause;
}

/// If no run of this size finished, the point gets the longest time that was seen, as a floor for its
/// estimate.
ScalingPoint observe_size(Size size, int repeat, const std::map<std::string_view, const TaskStatus*>& tasks,
                          const RunStatus& status) {
  constexpr Seconds kShortest{1e-6};
  ScalingPoint point{.size = size};
  for (int round = 1; round <= repeat; ++round) {
    const auto found = tasks.find(task_for(size, round));
    if (found == tasks.end()) return {.size = size, .note = tasks.empty() ? "has not run" : "does not fit"};
    const TaskStatus& task = *found->second;
    if (task.state != TaskState::succeeded) point.note = why_unfinished(task);
    if (task.attempt_count() == 0) continue;
    const AttemptStatus& last = *task.last_attempt();
    const Seconds time = later(last.end.value_or(status.elapsed) - last.start - last.hindered, kShortest);
    if (task.state == TaskState::succeeded) point.runs.push_back(time);
    point.has_failed |= task.state == TaskState::failed && last.outcome != Outcome::timeout;
    point.time = later(point.time, time);
  }
  if (point.runs.empty()) return point;
  std::vector<Seconds> sorted = point.runs;
  std::ranges::sort(sorted);
  point.time = (sorted[sorted.size() / 2] + sorted[(sorted.size() - 1) / 2]) / 2;
  return point;
}

std::optional<std::size_t> recommend_size(const std::vector<ScalingPoint>& points) {
  const auto merit = [](const ScalingPoint& point) {
    const bool is_efficient = point.efficiency() >= kGoodEfficiency;
    return std::tuple(!point.is_estimated(), is_efficient, is_efficient ? point.speedup : point.efficiency());
  };
  return std::ranges::max_element(points, {}, merit) - points.begin();
}

void note_unequal_nodes(const RunStatus& status, std::vector<std::string>& caveats) {
  std::set<std::pair<double, std::string>> used;
  for (const TaskStatus& task : status.tasks) {
    if (!task.name.starts_with("size-") || task.state != TaskState::succeeded || task.attempt_count() == 0)
      continue;
    std::vector<NodeId> nodes = task.last_attempt()->partners;
    nodes.push_back(task.last_attempt()->node);
    for (const NodeId node : nodes) used.emplace(status.nodes[node].speed, status.nodes[node].name);
  }
  if (used.empty() || are_alike_speeds(used.begin()->first, used.rbegin()->first)) return;
  caveats.push_back(fmt::format(
      "the nodes were unequal, which distorts the speed-ups: {} measured {:.1f} times as fast as {}",
      used.rbegin()->second, used.rbegin()->first / used.begin()->first, used.begin()->second));
}

}  // namespace

std::string to_text(Size size) { return fmt::format("{}x{}", size.nodes, size.cores); }

std::string task_for(Size size, int round) { return fmt::format("size-{}-{}", to_text(size), round); }

Scaling scaling_of(const Study& study, const RunStatus& status) {
  std::map<std::string_view, const TaskStatus*> tasks;
  for (const TaskStatus& task : status.tasks) tasks.emplace(task.name, &task);
  Scaling scaling{.name = study.name, .caveats = study.caveats};
  std::set<int> measured_totals;
  for (const Size size : study.sizes) {
    if (!scaling.points.emplace_back(observe_size(size, study.repeat, tasks, status)).is_estimated())
      measured_totals.insert(size.total());
  }
  std::ranges::sort(scaling.points, {},
                    [](const ScalingPoint& point) { return std::pair(point.size.total(), point.size); });
  for (ScalingPoint& point : scaling.points) {
    point.ideal_speedup = static_cast<double>(point.size.total()) / scaling.points.front().size.total();
    if (measured_totals.empty()) point.time = Seconds{0};
  }
  if (measured_totals.empty()) return scaling;

  const AmdahlLaw law = fit_amdahl(scaling.points, measured_totals.size() == 1);
  for (ScalingPoint& point : scaling.points) {
    if (point.is_estimated())
      point.time = later(point.time, Seconds(law.serial + (law.parallel / point.size.total())));
    point.speedup = scaling.points.front().time / point.time;
  }
  if (measured_totals.size() > 1) {
    scaling.serial_share = law.serial / (law.serial + law.parallel);
  } else if (std::ranges::any_of(scaling.points, &ScalingPoint::is_estimated)) {
    scaling.caveats.emplace_back("only one size has finished, so the estimates take scaling to be ideal");
  }
  if (scaling.points.front().is_estimated())
    scaling.caveats.emplace_back("the smallest size is estimated, and with it every speed-up");
  scaling.recommended = recommend_size(scaling.points);
  note_unequal_nodes(status, scaling.caveats);
  return scaling;
}

}  // namespace weft
