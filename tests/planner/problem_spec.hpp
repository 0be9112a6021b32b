#pragma once

#include <functional>
#include <string>
#include <vector>

#include "weft/model/schedule.hpp"

namespace weft::test {

/// A scheduling problem in plain numbers, so that the checker shares no code with the planner.
struct ProblemSpec {
  struct Input {
    int writer = 0;
    int bytes = 0;
    bool local = false;
  };
  struct Job {
    int work = 0;
    int cores = 1;
    int memory = 0;
    int gpus = 0;
    bool needs_feature = false;
    /// If not negative, its estimate names every machine, and this is its work on the first.
    int work_on_first = -1;
    std::vector<Input> inputs;
  };
  struct Machine {
    double speed = 1;
    int cores = 1;
    int memory = 0;
    int gpus = 0;
    bool has_feature = false;
  };

  std::vector<Job> jobs;
  std::vector<Machine> machines;
  int latency = 0;
  int bandwidth = 1;
  /// The bandwidth between the first two machines.
  int first_link_bandwidth = 1;

  double run_time(std::size_t job, std::size_t machine) const;
  std::string workflow_yaml() const;
  std::string platform_yaml() const;
};

/// Returns what is wrong with the schedule, or an empty string. Unless `classic` is set, each job takes
/// `launch` seconds more, and only local inputs are transferred.
std::string check_schedule(const ProblemSpec& problem, const Schedule& schedule, bool classic, double launch);

/// Checks the schedule of a run, in which the lengths may differ from the problem's. It does not look at
/// transfers.
std::string check_order_and_room(ProblemSpec problem, const Schedule& schedule);

/// Tries a property on random problems, the same ones every time, with many ties and zero costs.
/// The property returns what went wrong, or an empty string.
void for_random_problems(const std::function<std::string(const ProblemSpec&)>& property);

}  // namespace weft::test
