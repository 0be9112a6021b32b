#include "weft/engine/engine.hpp"

#include <map>

#include <gmock/gmock.h>

#include "problem.hpp"
#include "weft/search/planner.hpp"
#include "weft/testing/parsing.hpp"

namespace weft::test {
namespace {

/// An engine over a HEFT plan, whose commands come out as words.
class Rehearsal {
 public:
  Rehearsal(const std::string& workflow, const std::string& platform)
      : workflow_(workflow_from("defaults: {run: x, estimate: 10}\ntasks: " + workflow)),
        platform_(platform_from(platform)) {}

  std::string tick(double now) { return words(engine_.on_tick(Seconds(now))); }
  std::string end(std::string_view task, Outcome outcome, double now, int attempt = 1) {
    return words(engine_.on_attempt_ended({task_named(workflow_, task), attempt}, outcome, Seconds(now)));
  }
  std::string stop() { return words(engine_.on_stop()); }
  const Engine& engine() const { return engine_; }

 private:
  std::string words(const Commands& commands) const {
    std::string text;
    for (const auto& command : commands) {
      if (const auto* start = std::get_if<StartAttempt>(&command)) {
        text += "start " + workflow_.tasks[start->attempt.task].name + "#" +
                std::to_string(start->attempt.number) + "; ";
      } else {
        const auto& settle = std::get<SettleTask>(command);
        text += workflow_.tasks[settle.task].name + " " + std::string(to_text(settle.state)) + "; ";
      }
    }
    return text;
  }

  Workflow workflow_;
  Platform platform_;
  Costs costs_{workflow_, platform_, CostModel::classic};
  Plan plan_ = make_plan(costs_, {"heft"});
  Engine engine_{costs_, plan_.schedule};
};

TEST(Engine, RetriesThenBlocksWhatDependsOnTheFailureAndGoesOnWithTheRest) {
  Rehearsal run("{a: {retries: 1}, b: {after: a}, c: {after: b}, other: {}}", "nodes: {n: {}}");
  EXPECT_EQ(run.tick(0), "start a#1; ");
  EXPECT_EQ(run.end("a", Outcome::exit_status, 1), "start a#2; ");
  EXPECT_FALSE(run.engine().is_running({TaskId{0}, 1}, NodeId{0}));
  EXPECT_EQ(run.end("a", Outcome::timeout, 2, 2), "a failed; b blocked; c blocked; start other#1; ");
  EXPECT_EQ(run.end("other", Outcome::success, 12), "other succeeded; ");
  EXPECT_TRUE(run.engine().finished());
}

TEST(Engine, StoppingCancelsTheUnstartedAndKeepsALateSuccess) {
  Rehearsal run("{a: {retries: 5}, b: {}, c: {after: [a, b]}}", "nodes: {n: {cores: 2}}");
  EXPECT_EQ(run.tick(0), "start a#1; start b#1; ");
  EXPECT_EQ(run.stop(), "c cancelled; ");
  EXPECT_EQ(run.end("a", Outcome::stopped, 1), "a cancelled; ");
  EXPECT_EQ(run.end("b", Outcome::success, 1), "b succeeded; ");
  EXPECT_TRUE(run.engine().finished());
}

TEST(Engine, HoldsACoreForAnUrgentTaskOnlyUntilItIsOverdue) {
  Rehearsal run(
      "{feed: {estimate: {p: 1, q: 99}}, urgent: {after: feed, estimate: {p: 999, q: 50}}, filler: "
      "{estimate: {p: 99, q: 5}}}",
      "nodes: {p: {}, q: {}}");
  EXPECT_EQ(run.tick(0), "start feed#1; ");
  EXPECT_EQ(run.tick(1), "");
  EXPECT_EQ(run.tick(2), "start filler#1; ");
}

TEST(Engine, TheForecastFollowsThePaceSoFar) {
  Rehearsal run("{a: {}, b: {after: a}, c: {after: b}}", "nodes: {n: {}}");
  run.tick(0);
  EXPECT_EQ(run.engine().forecast(Seconds(0)).count(), 30);
  run.end("a", Outcome::success, 20);
  EXPECT_EQ(run.engine().forecast(Seconds(25)).count(), 60);
}

/// Runs the engine to its end, each task taking its planned time scaled by `stretch`.
Schedule play(const Costs& costs, const Schedule& plan, const std::function<double(TaskId)>& stretch) {
  Engine engine(costs, plan);
  Schedule actual(plan.size(), {.start = -kNever});
  std::multimap<Seconds, Attempt> running;
  Seconds now{0};
  for (Commands commands = engine.on_tick(now); !engine.finished();) {
    for (const auto& command : commands) {
      const auto* start = std::get_if<StartAttempt>(&command);
      if (start == nullptr) continue;
      const TaskId task = start->attempt.task;
      actual[task] = {start->node, now, now + (costs.run_time(task, start->node) * stretch(task))};
      running.emplace(actual[task].end, start->attempt);
    }
    if (running.empty()) break;
    const auto next = running.extract(running.begin());
    now = next.key();
    commands = engine.on_attempt_ended(next.mapped(), Outcome::success, now);
  }
  return actual;
}

std::string fault_in_play(Problem problem, int stretch_of_odd_tasks) {
  for (Problem::Job& job : problem.jobs) {
    for (Problem::Input& input : job.inputs) input.local = false;
  }
  const Workflow workflow = workflow_from(problem.workflow_yaml());
  const Platform platform = platform_from(problem.platform_yaml());
  const Costs planning(workflow, platform, CostModel::real);
  const Plan plan = make_plan(planning, {.evaluations = 20});
  const auto stretch = [&](TaskId task) {
    const double planned = planning.run_time(task, plan.schedule[task].node).count();
    const double launch = kLaunchCost.count();
    return index_of(task) % 2 == 0 ? 1 : (launch + ((planned - launch) * stretch_of_odd_tasks)) / planned;
  };
  const Schedule actual = play(planning, plan.schedule, stretch);
  for (const TaskId task : actual.ids()) {
    if (actual[task].node != plan.schedule[task].node) return "a task left its planned node";
    if (index_of(task) % 2 == 0) continue;
    Problem::Job& job = problem.jobs[index_of(task)];
    job.work *= stretch_of_odd_tasks;
    job.work_on_first *= stretch_of_odd_tasks;
  }
  if (stretch_of_odd_tasks == 1 && makespan_of(actual) > plan.makespan + Seconds(1e-6))
    return "slower than its plan";
  return check_schedule(problem, actual, false, kLaunchCost.count());
}

TEST(Engine, WithExactEstimatesARunIsValidAndNoSlowerThanItsPlan) {
  for_random_problems([](const Problem& problem) { return fault_in_play(problem, 1); });
}

TEST(Engine, WithWrongEstimatesARunIsStillValid) {
  for_random_problems(
      [](const Problem& problem) { return fault_in_play(problem, 0) + fault_in_play(problem, 3); });
}

}  // namespace
}  // namespace weft::test
