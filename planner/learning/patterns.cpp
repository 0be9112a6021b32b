#include "weft/learning/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "weft/model/failures.hpp"

namespace weft {
namespace {

struct Tally {
  float asked = 0;
  float declined = 0;
  float made_up_for = 0;
  float turns = 0;
  bool is_of_interest = false;

  void add(Role role, const TaskStatus& task, bool is_made_up) {
    const bool was_declined = task.state == TaskState::skipped;
    asked += role == Role::closer ? 0 : 1;
    declined += was_declined ? 1 : 0;
    made_up_for += task.state == TaskState::failed && is_made_up ? 1 : 0;
    if (role != Role::opener && !was_declined)
      turns += task.attempts.empty() ? 1 : static_cast<float>(task.attempts.back().iteration);
  }
  Course course() const {
    return {declined / asked, made_up_for / asked,
            asked > declined ? std::max(turns / (asked - declined), 1.0F) : 1};
  }
};

bool has_handler(const Workflow& workflow, TaskId task) {
  const Graph& graph = workflow.graph;
  return std::ranges::any_of(graph.children(task),
                             [&](Arc arc) { return has(graph.ties(graph.edge(arc)), tie::kFailure); });
}

void digest_courses(const Workflow& workflow, const RunStatus& status, PastRun& run) {
  const PerTask<bool> is_made_up = made_up_for(workflow, status.states());
  std::map<std::uint64_t, Tally> tallies;
  for (const TaskId id : status.tasks.ids()) {
    const TaskStatus& task = status.tasks[id];
    const Role role = workflow.tasks[id].role;
    const bool has_shown_its_way =
        task.state == TaskState::failed ||
        (has_ended(task.state) && !task.attempts.empty() && task.state != TaskState::cancelled);
    if (role == Role::lister || !has_shown_its_way) continue;
    Tally& tally = tallies[course_key(workflow.step_of(id))];
    tally.add(role, task, is_made_up[id]);
    tally.is_of_interest |= !workflow.step_of(id).estimate.courses.empty() || has_handler(workflow, id);
  }
  for (const auto& [key, tally] : tallies) {
    if (tally.is_of_interest && tally.asked > 0) run.courses[key] = tally.course();
  }
}

void keep_readings(const Workflow& workflow, const RunStatus& status, PastRun& run) {
  std::size_t room = 500'000;
  for (const TaskId id : status.tasks.ids()) {
    const TaskStatus& task = status.tasks[id];
    const Role role = workflow.tasks[id].role;
    std::size_t size = task.name.size();
    for (const std::string& content : task.reading) size += content.size();
    if (task.reading.empty() || role == Role::closer || size > room) continue;
    room -= size;
    const std::size_t suffix = workflow.rules_of(id).loops() ? std::string_view("/1/").size() : 1;
    run.readings[task.name.substr(0, task.name.size() - (role == Role::lister ? 0 : suffix))] = task.reading;
  }
}

double distance(const PastRun& one, const PastRun& other) {
  double total = 0;
  for (const auto& [key, course] : one.courses) {
    const auto found = other.courses.find(key);
    total += found == other.courses.end() ? 1
                                          : std::abs(course.skipped - found->second.skipped) +
                                                std::abs(course.failed - found->second.failed) +
                                                std::abs(std::log(course.turns / found->second.turns));
  }
  return total;
}

/// The one nearest to all others first.
std::vector<const PastRun*> by_likelihood(std::span<const PastRun> runs) {
  std::vector<const PastRun*> telling;
  for (const PastRun& run : runs) {
    if (!run.courses.empty()) telling.push_back(&run);
  }
  std::ranges::stable_sort(telling, {}, [all = telling](const PastRun* run) {
    double total = 0;
    for (const PastRun* other : all) total += distance(*run, *other) + distance(*other, *run);
    return total;
  });
  return telling;
}

void learn_courses(const std::vector<const PastRun*>& runs, Step& step) {
  const std::uint64_t key = course_key(step);
  const auto first =
      std::ranges::find_if(runs, [&](const PastRun* run) { return run->courses.contains(key); });
  if (first == runs.end()) return;
  std::vector<Course> courses;
  for (const PastRun* run : runs) {
    Course& course = courses.emplace_back((run->courses.contains(key) ? run : *first)->courses.at(key));
    course.turns = std::min(course.turns, static_cast<float>(step.rules().most_turns));
  }
  step.estimate.courses = std::move(courses);
  step.estimate.are_courses_guessed = false;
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
  digest_courses(workflow, status, run);
  keep_readings(workflow, status, run);
}

std::pair<Seconds, Seconds> mean_turn_of(const TaskStatus& task) {
  Seconds wall{0};
  Seconds cpu{0};
  int turns = 0;
  for (const AttemptStatus& attempt : std::views::reverse(task.attempts)) {
    if (turns > 0 && attempt.outcome != Outcome::again) continue;
    wall += attempt.end.value_or(attempt.start) - attempt.start - attempt.hindered;
    cpu += attempt.cpu_time;
    ++turns;
    if (attempt.iteration == 1) break;
  }
  return {wall / turns, cpu / turns};
}

void learn_patterns(std::span<const PastRun> runs, Workflow& workflow) {
  const std::vector<const PastRun*> telling = by_likelihood(runs);
  for (Step& step : workflow.steps) {
    if (!telling.empty() && !workflow.graph.is_plain()) learn_courses(telling, step);
    if (step.unusual_rules) learn_setup(runs, step);
  }
}

}  // namespace weft
