#include "tests/planner/problem_spec.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace weft::test {
namespace {

int any_from(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

ProblemSpec any_problem() {
  ProblemSpec problem{
      .latency = any_from(0, 1), .bandwidth = any_from(1, 4), .first_link_bandwidth = any_from(1, 9)};
  problem.machines.resize(any_from(1, 5));
  for (ProblemSpec::Machine& machine : problem.machines)
    machine = {any_from(1, 6) / 2.0, any_from(1, 4), any_from(0, 8), any_from(0, 2), any_from(0, 1) == 1};
  if (any_from(0, 1) == 1) problem.machines.push_back(problem.machines.back());

  // The order is shuffled, so that the tasks cannot simply run in the order of the file.
  std::vector<int> order(any_from(1, 30));
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(any_from(0, 1000)));
  problem.jobs.resize(order.size());
  for (int position = 0; position < std::ssize(order); ++position) {
    const ProblemSpec::Machine& fits =
        problem.machines[any_from(0, static_cast<int>(problem.machines.size()) - 1)];
    ProblemSpec::Job& job = problem.jobs[order[position]];
    job = {any_from(0, 6),
           any_from(1, fits.cores),
           any_from(0, fits.memory),
           any_from(0, fits.gpus),
           fits.has_feature && any_from(0, 2) == 0,
           any_from(-12, 6)};
    job.inputs.resize(any_from(0, std::min(position, 3)));
    for (ProblemSpec::Input& input : job.inputs)
      input = {order[any_from(0, position - 1)], any_from(0, 12), any_from(0, 1) == 1};
  }
  return problem;
}

}  // namespace

double ProblemSpec::run_time(std::size_t job, std::size_t machine) const {
  return (machine == 0 && jobs[job].work_on_first >= 0 ? jobs[job].work_on_first : jobs[job].work) /
         machines[machine].speed;
}

std::string ProblemSpec::workflow_yaml() const {
  std::vector<std::string> reads(jobs.size());
  std::vector<std::string> writes(jobs.size());
  int files = 0;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    for (const Input& input : jobs[job].inputs) {
      const std::string path = fmt::format("{}f{}", input.local ? "$WEFT_LOCAL/" : "", files++);
      reads[job] += path + ", ";
      writes[input.writer] += fmt::format("{}: {}, ", path, input.bytes);
    }
  }
  std::string yaml = "tasks:\n";
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    const Job& keys = jobs[job];
    std::string times;
    for (std::size_t machine = 0; machine < machines.size(); ++machine)
      times += fmt::format("n{}: {}, ", machine, run_time(job, machine));
    yaml += fmt::format(
        "  t{}: {{run: x, estimate: {}, cores: {}, memory: {}, gpus: {}, constraint: [{}], inputs: [{}], "
        "outputs: {{{}}}}}\n",
        job, keys.work_on_first < 0 ? std::to_string(keys.work) : "{" + times + "}", keys.cores, keys.memory,
        keys.gpus, keys.needs_feature ? "f" : "", reads[job], writes[job]);
  }
  return yaml;
}

std::string ProblemSpec::platform_yaml() const {
  std::string yaml = fmt::format("network: {{bandwidth: {}B/s, latency: {}s}}\nnodes:\n", bandwidth, latency);
  int number = 0;
  for (const Machine& machine : machines) {
    yaml += fmt::format("  n{}: {{speed: {}, cores: {}, memory: {}, gpus: {}, features: [{}]}}\n", number++,
                        machine.speed, machine.cores, machine.memory, machine.gpus,
                        machine.has_feature ? "f" : "");
  }
  if (number > 1)
    yaml += fmt::format("links: [{{between: [n0, n1], bandwidth: {}B/s}}]\n", first_link_bandwidth);
  return yaml;
}

void for_random_problems(const std::function<std::string(const ProblemSpec&)>& property) {
  setenv("RC_PARAMS", "seed=20260101 max_success=300", 0);
  EXPECT_TRUE(rc::check([&] {
    const ProblemSpec problem = any_problem();
    const std::string fault = property(problem);
    if (!fault.empty()) RC_FAIL(fault + "\n" + problem.workflow_yaml() + problem.platform_yaml());
  }));
}

}  // namespace weft::test
