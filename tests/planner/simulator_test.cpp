#include "weft/simulator/simulator.hpp"

#include <map>

#include <gmock/gmock.h>

#include "tests/planner/problem_spec.hpp"
#include "tests/support/parsing.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft::test {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;

struct PlannedWorkflow {
  Workflow workflow;
  Platform platform;
  Costs costs;
  Plan plan;

  PlannedWorkflow(const std::string& workflow_yaml, const std::string& platform_yaml,
                  CostModel model = CostModel::real)
      : workflow(workflow_from(workflow_yaml)),
        platform(platform_from(platform_yaml)),
        costs(workflow, platform, model),
        plan(predict(costs, {.evaluations = 20})) {}

  Simulation run(Policy policy, const Conditions& conditions = {}) const {
    return simulate(costs, plan, {.policy = policy, .conditions = conditions, .lists_transfers = true});
  }
};

/// Each local file must leave a node that has it, take its time, and reach its readers before they start.
std::string fault_in_transfers(const PlannedWorkflow& planned, const Simulation& run) {
  std::map<std::pair<FileId, NodeId>, Seconds> arrivals;
  const auto has = [&](NodeId node, FileId file, Seconds time) {
    const Slot& writer = run.schedule[planned.workflow.files[file].writer.value_or(TaskId{})];
    if (writer.node == node) return writer.end <= time;
    return arrivals.contains({file, node}) && arrivals.at({file, node}) <= time;
  };
  for (const Simulation::Transfer& transfer : run.transfers) {
    const Wire& wire = planned.costs.network().wire(transfer.from, transfer.to);
    if (!has(transfer.from, transfer.file, transfer.start)) return "a file left a node that lacked it";
    if (transfer.end - transfer.start <
        wire.time_for({1, static_cast<double>(transfer.size.count)}) - Seconds(1e-6))
      return "a file outran its link";
    if (!arrivals.emplace(std::pair(transfer.file, transfer.to), transfer.end).second)
      return "a file went to one node twice";
  }
  for (const TaskId task : planned.costs.tasks()) {
    for (const FileId file : planned.workflow.inputs_of(task)) {
      if (run.tasks[task].attempts > 0 && is_node_local(planned.workflow.files[file].path) &&
          !has(run.schedule[task].node, file, run.schedule[task].start))
        return "a task started without its file";
    }
  }
  return {};
}

std::string fault_in_run(const ProblemSpec& problem, const PlannedWorkflow& planned, const Simulation& run) {
  if (!run.succeeded) return "it did not succeed";
  return check_order_and_room(problem, run.schedule) + fault_in_transfers(planned, run);
}

TEST(Simulator, WithExactEstimatesARunIsValid) {
  for_random_problems([](const ProblemSpec& problem) {
    const PlannedWorkflow planned(problem.workflow_yaml(), problem.platform_yaml());
    return fault_in_run(problem, planned, planned.run(Policy::fixed)) +
           fault_in_run(problem, planned, planned.run(Policy::adaptive));
  });
}

TEST(Simulator, WithExactEstimatesARunTakesAsLongAsPredicted) {
  for_random_problems([](const ProblemSpec& problem) {
    const PlannedWorkflow planned(problem.workflow_yaml(), problem.platform_yaml());
    for (const Policy policy : {Policy::fixed, Policy::adaptive}) {
      if (std::chrono::abs(planned.run(policy).makespan - planned.plan.makespan) > Seconds(1e-6))
        return "not as predicted";
    }
    return "";
  });
}

TEST(Simulator, WithWrongEstimatesARunIsStillValid) {
  for_random_problems([](const ProblemSpec& problem) {
    const PlannedWorkflow planned(problem.workflow_yaml(), problem.platform_yaml());
    const Conditions noisy{.noise = 1,
                           .slowdowns = {{NodeId{0}, 0.2, Seconds(2)}, {NodeId{0}, 0.1, Seconds(1), true}}};
    std::string faults;
    for (const Policy policy : {Policy::fixed, Policy::adaptive, Policy::fifo})
      faults += fault_in_run(problem, planned, planned.run(policy, noisy));
    if (!std::ranges::equal(planned.run(Policy::fixed, noisy).schedule, planned.plan.schedule, {},
                            &Slot::node, &Slot::node))
      faults += "a task left its node in a fixed plan";
    return faults;
  });
}

TEST(Simulator, WithFailuresEveryTaskStillEnds) {
  for_random_problems([](const ProblemSpec& problem) {
    const PlannedWorkflow planned("defaults: {retries: 1}\n" + problem.workflow_yaml(),
                                  problem.platform_yaml());
    std::string faults;
    for (const Policy policy : {Policy::fixed, Policy::adaptive, Policy::fifo}) {
      const Simulation run = planned.run(policy, {.noise = 0.5, .failure_chance = 0.3});
      for (const Simulation::OfTask& task : run.tasks) {
        if (!has_ended(task.state) || (task.state == TaskState::failed && task.attempts != 2))
          faults = "a task did not end as it should";
      }
      faults += fault_in_transfers(planned, run);
    }
    return faults;
  });
}

TEST(Simulator, TwoFilesShareTheirSendersLinkButNotInTheClassicModel) {
  const std::string workflow = R"(
defaults: {run: x, estimate: 0}
tasks:
  write: {outputs: {$WEFT_LOCAL/b: 100, $WEFT_LOCAL/c: 300}, constraint: a}
  b: {inputs: [$WEFT_LOCAL/b], constraint: b}
  c: {inputs: [$WEFT_LOCAL/c], constraint: c}
)";
  const std::string platform =
      "network: {bandwidth: 10B/s}\nnodes: {a: {features: a}, b: {features: b}, c: {features: c}}";
  const PlannedWorkflow real(workflow, platform);
  EXPECT_NEAR(real.plan.schedule[TaskId{1}].start.count(), 20, 0.01);
  EXPECT_NEAR(real.plan.makespan.count(), 40, 0.01);
  EXPECT_NEAR(real.run(Policy::fixed, {.slowdowns = {{NodeId{2}, 0.5, Seconds(20), true}}}).makespan.count(),
              60, 0.01);
  EXPECT_EQ(PlannedWorkflow(workflow, platform, CostModel::classic).run(Policy::fixed).makespan.count(), 30);
}

TEST(Simulator, InTheClassicModelAnEdgesFilesTakeTheirSum) {
  const PlannedWorkflow planned(
      "defaults: {run: x, estimate: 1}\ntasks: {a: {outputs: {f: 10, g: 20}, constraint: a}, b: {inputs: [f, "
      "g], constraint: b}}",
      "network: {bandwidth: 10B/s}\nnodes: {a: {features: a}, b: {features: b}}", CostModel::classic);
  EXPECT_EQ(planned.run(Policy::adaptive).makespan.count(), 5);
}

TEST(Simulator, ReplanningAroundASlowNodeBeatsTheFixedPlan) {
  const PlannedWorkflow planned("tasks: {t: {run: x, foreach: {i: 1..120}, estimate: 10}}",
                                "nodes: {fast: {speed: 4}, slow: {speed: 2}}");
  const Conditions throttled{.slowdowns = {{NodeId{0}, 0.25, Seconds(50)}}};
  EXPECT_NEAR(planned.run(Policy::fixed, throttled).makespan.count(), 650, 1);
  const Simulation run = planned.run(Policy::adaptive, throttled);
  EXPECT_NEAR(run.makespan.count(), 350, 6);
  EXPECT_THAT(run.replans, Contains(Field(&Replan::reason, HasSubstr("fast runs at 2"))));
}

TEST(Simulator, AChainLeavesANodeAsSoonAsThatIsKnownToBeSlow) {
  const PlannedWorkflow planned(
      "defaults: {run: x, estimate: 10}\ntasks: {a: {}, b: {after: a}, c: {after: b}}",
      "nodes: {p: {}, q: {speed: 0.9}}");
  EXPECT_EQ(planned.run(Policy::adaptive, {.slowdowns = {{NodeId{0}, 0.1}}}).schedule[TaskId{2}].node,
            NodeId{1});
}

TEST(Simulator, FilesCrossFromOneLargeSweepToTheNext) {
  const PlannedWorkflow planned(R"(
defaults: {run: x, estimate: 1, foreach: {i: 1..110}}
tasks: {write: {outputs: {$WEFT_LOCAL/$i: 1MB}}, read: {inputs: [$WEFT_LOCAL/*]}})",
                                "nodes: {'n[1-3]': {cores: 2}}");
  ASSERT_GT(planned.workflow.graph.vertex_count(), planned.workflow.tasks.size());
  for (const Policy policy : {Policy::fixed, Policy::adaptive, Policy::fifo}) {
    const Simulation run = planned.run(policy, {.noise = 1});
    EXPECT_EQ(fault_in_transfers(planned, run), "");
    EXPECT_EQ(run.transfer_count, 220);
  }
}

TEST(Simulator, AFileThatManyReadSpreadsAsATree) {
  const PlannedWorkflow planned(R"(
defaults: {run: x}
tasks:
  write: {estimate: 1, outputs: {$WEFT_LOCAL/f: 125MB}}
  read: {estimate: 1000, foreach: {i: 1..100}, inputs: [$WEFT_LOCAL/f]})",
                                "nodes: {'n[1-100]': {}}");
  const Simulation run = planned.run(Policy::fixed);
  EXPECT_EQ(fault_in_transfers(planned, run), "");
  EXPECT_LT(run.makespan.count(), 1001 + 20);
}

TEST(Simulator, AnUrgentSmallFilePassesLargeOnes) {
  const PlannedWorkflow planned(R"(
defaults: {run: x, estimate: 1, constraint: p}
tasks:
  large: {outputs: {$WEFT_LOCAL/a: 10GB, $WEFT_LOCAL/b: 10GB}}
  small: {after: large, outputs: {$WEFT_LOCAL/c: 1kB}}
  early: {inputs: [$WEFT_LOCAL/c], constraint: q}
  late: {inputs: [$WEFT_LOCAL/a, $WEFT_LOCAL/b], constraint: q})",
                                "nodes: {p: {features: p}, q: {features: q}}");
  EXPECT_NEAR(planned.plan.schedule[TaskId{2}].start.count(), 2, 0.1);
}

TEST(Prediction, APlanNamesItsBasis) {
  const PlannedWorkflow guessed("tasks: {a: {run: x}}", "nodes: {n: {}}");
  const PlannedWorkflow stated("tasks: {a: {run: x, estimate: 1}}", "nodes: {n: {}}");
  EXPECT_EQ(guessed.plan.basis, "a guess");
  EXPECT_EQ(stated.plan.basis, "the workflow's estimates");
}

TEST(Prediction, AGuessHasAWiderRangeThanAnEstimate) {
  const PlannedWorkflow guessed("tasks: {a: {run: x}}", "nodes: {n: {}}");
  const PlannedWorkflow stated("tasks: {a: {run: x, estimate: 1}}", "nodes: {n: {}}");
  const MakespanRange wide = guessed.plan.range.value_or(MakespanRange{});
  const MakespanRange narrow = stated.plan.range.value_or(MakespanRange{});
  const std::vector rising{Seconds{0}, wide.low, narrow.low, stated.plan.makespan, narrow.high, wide.high};
  EXPECT_EQ(std::ranges::adjacent_find(rising, std::greater_equal()), rising.end());
}

TEST(Simulator, TransfersTakeProcessorTimeFromTasks) {
  PlannedWorkflow planned(R"(
defaults: {run: x, constraint: p}
tasks:
  write: {estimate: 1, outputs: {$WEFT_LOCAL/f: 1000MB}}
  compute: {estimate: 20, after: write}
  read: {estimate: 1, inputs: [$WEFT_LOCAL/f], constraint: q})",
                          "{network: {bandwidth: 100MB/s}, nodes: {p: {features: p}, q: {features: q}}}");
  const auto ends_at = [&](double cpu_seconds_per_byte) {
    planned.platform.transfer_cpu_seconds_per_byte = cpu_seconds_per_byte;
    const Schedule run = planned.run(Policy::fixed).schedule;
    return std::pair(std::round(run[TaskId{1}].end.count()), std::round(run[TaskId{2}].end.count()));
  };
  EXPECT_EQ(ends_at(0), std::pair(21.0, 12.0));
  EXPECT_EQ(ends_at(5e-9), std::pair(26.0, 12.0));
  // Its 20 s of processor time take 30, at two thirds of the core.
  EXPECT_EQ(ends_at(20e-9), std::pair(41.0, 32.0));
}

TEST(Simulator, ALostNodesWorkIsDoneElsewhereUnlessNoneIsLeft) {
  const PlannedWorkflow planned(
      "tasks: {a: {run: x, estimate: 10, outputs: [$WEFT_LOCAL/f]}, b: {run: x, estimate: 10, inputs: "
      "[$WEFT_LOCAL/f]}}",
      "nodes: {p: {speed: 2}, q: {}}");
  for (const Policy policy : {Policy::adaptive, Policy::fixed}) {
    EXPECT_NEAR(planned.run(policy, {.losses = {{NodeId{0}, Seconds(7)}}}).makespan.count(), 27, 0.01);
    EXPECT_FALSE(
        planned.run(policy, {.losses = {{NodeId{0}, Seconds(7)}, {NodeId{1}, Seconds(8)}}}).succeeded);
  }
}

TEST(Simulator, TasksThatLeaveALostNodeCountAsMoved) {
  const PlannedWorkflow planned(
      "defaults: {run: x, estimate: 10}\ntasks: {a: {}, b: {after: a}, c: {after: b}}",
      "nodes: {p: {speed: 2}, q: {}}");
  const Simulation run = planned.run(Policy::adaptive, {.losses = {{NodeId{0}, Seconds(7)}}});
  ASSERT_EQ(run.replans.size(), 1);
  EXPECT_EQ(run.replans[0].reason, "p was lost");
  EXPECT_EQ(run.replans[0].moved, 2);
}

}  // namespace
}  // namespace weft::test
