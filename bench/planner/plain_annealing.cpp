#include "bench/planner/plain_annealing.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "base/os/stopwatch.hpp"
#include "tests/oracle/plain_schedulers.hpp"

namespace weft::bench {
namespace {

struct Solution {
  std::vector<int> order;
  std::vector<int> nodes;
  double makespan = 0;
};

void move_in_order(Solution& solution, int task, const plain::Problem& problem, std::mt19937& random) {
  std::vector<int>& order = solution.order;
  const auto is_among = [](int other, const std::vector<plain::Problem::Neighbour>& neighbours) {
    return std::ranges::count(neighbours, other, &plain::Problem::Neighbour::task) > 0;
  };
  auto first = order.erase(std::ranges::find(order, task));
  auto last = first;
  while (first != order.begin() && !is_among(first[-1], problem.parents[task])) --first;
  while (last != order.end() && !is_among(*last, problem.children[task])) ++last;
  order.insert(first + std::uniform_int_distribution<std::ptrdiff_t>(0, last - first)(random), task);
}

}  // namespace

double anneal_plainly(const plain::Problem& problem, Seconds time) {
  // Temperatures are shares of the makespan per task.
  constexpr double kFirstTemperature = 0.3;
  constexpr double kLastTemperature = 0.01;
  const os::Stopwatch watch;
  plain::PartialSchedule schedule = plain::heft(problem);
  Solution current{.order = problem.order, .makespan = schedule.makespan()};
  std::ranges::stable_sort(current.order, {}, [&](int task) { return schedule.slots()[task].start; });
  for (const plain::Slot& slot : schedule.slots()) current.nodes.push_back(slot.node);

  std::mt19937 random(1);
  double best = current.makespan;
  const double first_temperature = kFirstTemperature * best / problem.task_count();
  for (Solution trial; watch.elapsed() < time;) {
    trial = current;
    const auto moved = static_cast<int>(random() % problem.task_count());
    if (random() % 2 == 0) {
      trial.nodes[moved] = static_cast<int>(random() % problem.node_count());
    } else {
      move_in_order(trial, moved, problem, random);
    }
    schedule.clear();
    for (const int task : trial.order) schedule.place(task, schedule.earliest_slot(task, trial.nodes[task]));
    trial.makespan = schedule.makespan();
    const double temperature =
        first_temperature * std::pow(kLastTemperature / kFirstTemperature, watch.elapsed() / time);
    if (trial.makespan <= current.makespan + (temperature * std::exponential_distribution()(random)))
      std::swap(current, trial);
    best = std::min(best, current.makespan);
  }
  return best;
}

}  // namespace weft::bench
