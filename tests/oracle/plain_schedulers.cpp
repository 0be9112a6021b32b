#include "tests/oracle/plain_schedulers.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>

namespace weft::plain {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

bool is_less(double a, double b) { return a < b * (1 - 1e-11); }

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Takes the ready task of highest rank, and places it where its finish plus `penalty` is least.
template <class Penalty>
PartialSchedule list_schedule(const Problem& problem, const std::vector<double>& ranks, Penalty penalty) {
  const auto comes_later = [&](int a, int b) {
    return is_less(ranks[a], ranks[b]) || (!is_less(ranks[b], ranks[a]) && a > b);
  };
  std::priority_queue<int, std::vector<int>, decltype(comes_later)> ready(comes_later);
  std::vector<std::size_t> placed_parents(ranks.size());
  for (const int task : problem.order) {
    if (problem.parents[task].empty()) ready.push(task);
  }
  PartialSchedule schedule(problem);
  while (!ready.empty()) {
    const int task = ready.top();
    ready.pop();
    Slot best{.end = kInfinity};
    for (int node = 0; node < problem.node_count(); ++node) {
      const Slot slot = schedule.earliest_slot(task, node);
      if (is_less(slot.end + penalty(task, node), best.end + penalty(task, best.node))) best = slot;
    }
    schedule.place(task, best);
    for (const Problem::Neighbour& child : problem.children[task]) {
      if (++placed_parents[child.task] == problem.parents[child.task].size()) ready.push(child.task);
    }
  }
  return schedule;
}

}  // namespace

PartialSchedule heft(const Problem& problem) {
  std::vector<double> ranks(problem.task_count());
  for (auto task = problem.order.rbegin(); task != problem.order.rend(); ++task) {
    for (const auto& [child, transfer] : problem.children[*task])
      ranks[*task] = std::max(ranks[*task], transfer + ranks[child]);
    ranks[*task] += mean(problem.run_times[*task]);
  }
  return list_schedule(problem, ranks, [](int, int) { return 0.0; });
}

PartialSchedule peft(const Problem& problem) {
  std::vector table(problem.task_count(), std::vector<double>(problem.node_count()));
  std::vector<double> ranks(problem.task_count());
  for (auto task = problem.order.rbegin(); task != problem.order.rend(); ++task) {
    for (int node = 0; node < problem.node_count(); ++node) {
      for (const auto& [child, transfer] : problem.children[*task]) {
        double least = kInfinity;
        for (int next = 0; next < problem.node_count(); ++next) {
          least = std::min(
              least, table[child][next] + problem.run_times[child][next] + (next == node ? 0 : transfer));
        }
        table[*task][node] = std::max(table[*task][node], least);
      }
    }
    ranks[*task] = mean(table[*task]);
  }
  return list_schedule(problem, ranks, [&](int task, int node) { return table[task][node]; });
}

}  // namespace weft::plain
