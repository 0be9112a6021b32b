#include "planner/learning/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "planner/status/failures.hpp"

namespace weft {
namespace {

/// Counts how the tasks of one step ended.
struct Tally {
  float evaluated = 0;
  float skipped = 0;
  float recovered_failures = 0;
  float iterations = 0;
  bool has_branches = false;

  void add(Role role, const TaskStatus& task, bool is_recovered) {
    const bool was_skipped = task.state == TaskState::skipped;
    evaluated += role == Role::subworkflow_end ? 0 : 1;
    skipped += was_skipped ? 1 : 0;
    recovered_failures += task.state == TaskState::failed && is_recovered ? 1 : 0;
    if (role != Role::subworkflow_start && !was_skipped)
      iterations += task.attempts.empty() ? 1 : static_cast<float>(task.attempts.back().iteration);
  }
  BranchScenario scenario() const {
    return {skipped / evaluated, recovered_failures / evaluated,
            evaluated > skipped ? std::max(iterations / (evaluated - skipped), 1.0F) : 1};
  }
};

bool has_handler(const Workflow& workflow, TaskId task) {
  const Graph& graph = workflow.graph;
  return std::ranges::any_of(graph.children(task), [&](Arc arc) {
    return graph.edge_kinds(graph.edge(arc)).has_any(EdgeKind::failure);
  });
}

void digest_scenarios(const Workflow& workflow, const RunStatus& status, PastRun& run) {
  const PerTask<bool> is_recovered = recovered_failures(workflow, status.states());
  std::map<std::uint64_t, Tally> tallies;
  for (const TaskId id : status.tasks.with_placeholders().ids()) {
    const TaskStatus& task = status.tasks[id];
    const Role role = workflow.tasks[id].role;
    const bool has_outcome =
        task.state == TaskState::failed ||
        (has_ended(task.state) && !task.attempts.empty() && task.state != TaskState::cancelled);
    if (role == Role::sweep || !has_outcome) continue;
    Tally& tally = tallies[scenario_key(workflow.step_of(id))];
    tally.add(role, task, is_recovered[id]);
    tally.has_branches |= !workflow.step_of(id).estimate.scenarios.empty() || has_handler(workflow, id);
  }
  for (const auto& [key, tally] : tallies) {
    if (tally.has_branches && tally.evaluated > 0) run.scenarios[key] = tally.scenario();
  }
}

void keep_expansion_inputs(const Workflow& workflow, const RunStatus& status, PastRun& run) {
  std::size_t room = 500'000;
  for (const TaskId id : status.tasks.with_placeholders().ids()) {
    const TaskStatus& task = status.tasks[id];
    const Role role = workflow.tasks[id].role;
    std::size_t size = task.name.size();
    for (const std::string& content : task.expansion_input) size += content.size();
    if (task.expansion_input.empty() || role == Role::subworkflow_end || size > room) continue;
    room -= size;
    const std::size_t suffix = workflow.rules_of(id).loops() ? std::string_view("/1/").size() : 1;
    run.expansion_inputs[task.name.substr(0, task.name.size() - (role == Role::sweep ? 0 : suffix))] =
        task.expansion_input;
  }
}

double distance(const PastRun& one, const PastRun& other) {
  double total = 0;
  for (const auto& [key, scenario] : one.scenarios) {
    const auto found = other.scenarios.find(key);
    total += found == other.scenarios.end()
                 ? 1
                 : std::abs(scenario.skipped - found->second.skipped) +
                       std::abs(scenario.failed - found->second.failed) +
                       std::abs(std::log(scenario.iterations / found->second.iterations));
  }
  return total;
}

/// Sorts the runs that had branches or loops, with the most typical first: the one nearest to all the others.
std::vector<const PastRun*> by_likelihood(std::span<const PastRun> runs) {
  std::vector<const PastRun*> with_scenarios;
  for (const PastRun& run : runs) {
    if (!run.scenarios.empty()) with_scenarios.push_back(&run);
  }
  std::ranges::stable_sort(with_scenarios, {}, [all = with_scenarios](const PastRun* run) {
    double total = 0;
    for (const PastRun* other : all) total += distance(*run, *other) + distance(*other, *run);
    return total;
  });
  return with_scenarios;
}

void learn_scenarios(const std::vector<const PastRun*>& runs, Step& step) {
  const std::uint64_t key = scenario_key(step);
  const auto first =
      std::ranges::find_if(runs, [&](const PastRun* run) { return run->scenarios.contains(key); });
  if (first == runs.end()) return;
  std::vector<BranchScenario> scenarios;
  for (const PastRun* run : runs) {
    BranchScenario& scenario =
        scenarios.emplace_back((run->scenarios.contains(key) ? run : *first)->scenarios.at(key));
    scenario.iterations = std::min(scenario.iterations, static_cast<float>(step.rules().most_iterations));
  }
  step.estimate.scenarios = std::move(scenarios);
  step.estimate.are_scenarios_guessed = false;
}

void learn_setup(std::span<const PastRun> runs, Step& step) {
  Rules rules = step.rules();
  if (!rules.setup) return;
  const std::uint64_t key = setup_key(*rules.setup);
  const auto newest =
      std::ranges::find_if(runs, [&](const PastRun& run) { return run.setups.contains(key); });
  if (newest == runs.end()) return;
  rules.setup->estimate = newest->setups.at(key);
  rules.setup->is_measured = true;
  step.unusual_rules = std::make_shared<Rules>(std::move(rules));
}

}  // namespace

void digest_patterns(const Workflow& workflow, const RunStatus& status, PastRun& run) {
  std::map<std::uint64_t, int> counts;
  for (const TaskId task : status.tasks.ids()) {
    for (const AttemptStatus& attempt : status.tasks[task].attempts) {
      const Setup* const setup =
          attempt.setup_time.count() > 0 && !is_failure(attempt.outcome) ? workflow.setup_of(task) : nullptr;
      if (setup == nullptr) continue;
      Seconds& mean = run.setups[setup_key(*setup)];
      mean += (attempt.setup_time - mean) / ++counts[setup_key(*setup)];
    }
  }
  if (workflow.graph.is_plain()) return;
  digest_scenarios(workflow, status, run);
  keep_expansion_inputs(workflow, status, run);
}

std::pair<Seconds, Seconds> mean_iteration_of(const TaskStatus& task) {
  Seconds wall{0};
  Seconds cpu{0};
  int iterations = 0;
  for (const AttemptStatus& attempt : std::views::reverse(task.attempts)) {
    if (iterations > 0 && attempt.outcome != Outcome::again) continue;
    wall += attempt.end.value_or(attempt.start) - attempt.start - attempt.hindered;
    cpu += attempt.cpu_time;
    ++iterations;
    if (attempt.iteration == 1) break;
  }
  // The last attempt went on from the checkpoints of these.
  for (std::size_t index = task.attempt_count() - 1; index > 0 && iterations == 1; --index) {
    const AttemptStatus& earlier = task.attempt(index - 1);
    if (completes_iteration(earlier.outcome)) break;
    if (!earlier.has_new_checkpoint) continue;
    wall += earlier.end.value_or(earlier.start) - earlier.start - earlier.hindered;
    cpu += earlier.cpu_time;
  }
  return {wall / iterations, cpu / iterations};
}

void learn_patterns(std::span<const PastRun> runs, Workflow& workflow) {
  const std::vector<const PastRun*> with_scenarios = by_likelihood(runs);
  for (Step& step : workflow.steps) {
    if (!with_scenarios.empty() && !workflow.graph.is_plain()) learn_scenarios(with_scenarios, step);
    if (step.unusual_rules) learn_setup(runs, step);
  }
}

}  // namespace weft
