#include <functional>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/random.hpp"
#include "planner/engine/state/job_table.hpp"
#include "planner/simulator/job_prediction.hpp"
#include "tests/support/parsing.hpp"
#include "weft/formats/formats.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft::test {
namespace {

/// A run whose own job has one core, on a cluster with a partition `cpu` and a partition `gpu`.
class ElasticRun {
 public:
  explicit ElasticRun(const std::string& tasks, int most_nodes = 15, Seconds wait = Seconds{60})
      : workflow(workflow_from("defaults: {run: x, retry_delay: 0}\n" + tasks)) {
    for (Step& step : workflow.steps) step.constraint.partitions = step.partitions();
    platform.nodes.add({.name = "own", .features = {partition_feature("cpu")}});
    kinds.quotas.emplace_back(JobAmount::unlimited()).nodes = most_nodes;
    add_kind({.name = "cpu", .capacity = {4, Bytes::mebibytes(4096)}, .wait = wait});
    add_kind({.name = "gpu", .capacity = {4, Bytes::mebibytes(4096), 2}, .is_default = false, .wait = wait});
  }

  void add_kind(JobKind kind) {
    kind.most_jobs = static_cast<int>(kinds.quotas.front().nodes) / kind.nodes;
    kind.quotas = {0};
    kind.memory_per_core = Bytes::mebibytes(1024);
    const Node example{.features = {partition_feature(kind.name)}};
    kinds.add(std::move(kind), example, platform);
  }

  const Simulation& simulate(const Conditions& conditions = {}) {
    const Costs costs(workflow, platform);
    predicted = predict_with_jobs(costs, kinds).plan;
    return result = weft::simulate(costs, predicted, {.conditions = conditions, .further_jobs = &kinds});
  }

  const JobKind& kind_of(NodeId node) const {
    return *std::ranges::find_if(kinds.kinds.rbegin(), kinds.kinds.rend(),
                                 [&](const JobKind& kind) { return kind.first_node <= node; });
  }

  /// Each job as its partition, its cores, and the whole seconds at which it was asked for, started and
  /// ended.
  std::vector<std::string> jobs() const {
    std::vector<std::string> all;
    all.reserve(result.jobs.size());
    for (const Simulation::Job& job : result.jobs) {
      all.push_back(fmt::format("{} {}: {:.0f} {:.0f} {:.0f}", kind_of(job.node).name, job.each.cores,
                                job.asked.count(), job.start.count(), job.end.count()));
    }
    return all;
  }

  Workflow workflow;
  Platform platform;
  JobKinds kinds;
  Plan predicted;
  Simulation result;
};

using ::testing::ElementsAre;

TEST(Elastic, EachStageHasItsJobJustInTimeAndNoLonger) {
  ElasticRun run(R"(
tasks:
  first: {foreach: {i: 1..4}, estimate: 1000}
  train: {after: first, gpus: 1, estimate: 2000}
  last: {after: train, cores: 4, estimate: 500}
)");
  EXPECT_NEAR(run.simulate().makespan.count(), 3560, 1);
  EXPECT_NEAR(run.predicted.makespan.count(), 3560, 1);
  EXPECT_THAT(run.jobs(), ElementsAre("cpu 3: 0 60 1060", "gpu 1: 970 1030 3060", "cpu 4: 2970 3030 3560"));
}

TEST(Elastic, AJobIsKeptOverAGapThatIsShorterThanTheWait) {
  ElasticRun run(
      "tasks: {a: {cores: 4, estimate: 500}, b: {after: a, estimate: 30}, c: {after: b, cores: 4, estimate: "
      "500}}");
  run.simulate();
  EXPECT_THAT(run.jobs(), ElementsAre("cpu 4: 0 60 1090"));
}

TEST(Elastic, ALargeJobMakesWayForASmallOne) {
  ElasticRun run("tasks: {a: {cores: 4, estimate: 500}, b: {after: a, cores: 2, estimate: 5000}}");
  run.simulate();
  EXPECT_THAT(run.jobs(), ElementsAre("cpu 4: 0 60 560", "cpu 2: 470 530 5560"));
}

TEST(Elastic, NoJobIsAskedForIfTheOwnNodeEndsTheWorkSooner) {
  ElasticRun run("tasks: {t: {foreach: {i: 1..5}, estimate: 10}}");
  EXPECT_NEAR(run.simulate().makespan.count(), 50, 1);
  EXPECT_THAT(run.jobs(), ElementsAre());
}

TEST(Elastic, TheOwnNodeTakesTheWorkOfAJobThatIsLate) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    ElasticRun run("tasks: {t: {foreach: {i: 1..4}, estimate: 100}}");
    EXPECT_LE(run.simulate({.seed = seed, .wait_noise = 3}).makespan.count(), 470) << seed;
  }
}

TEST(Elastic, ATaskRunsInThePartitionThatItNames) {
  ElasticRun run("tasks: {t: {partition: gpu, estimate: 10}}");
  run.simulate();
  EXPECT_THAT(run.jobs(), ElementsAre("gpu 1: 0 60 70"));
}

TEST(Elastic, ALimitOnTasksLimitsTheJobs) {
  ElasticRun run("tasks: {t: {foreach: {i: 1..12}, max_parallel: 2, cores: 4, estimate: 1000}}");
  run.simulate();
  EXPECT_THAT(run.jobs(), ElementsAre("cpu 4: 0 60 6060", "cpu 4: 0 60 6060"));
}

TEST(Elastic, NoJobIsAskedForAHandlerThatDoesNotRun) {
  ElasticRun run("tasks: {t: {estimate: 1000}, mend: {after_failed: t, gpus: 1, estimate: 1000}}");
  run.simulate();
  EXPECT_THAT(run.jobs(), ElementsAre());
}

TEST(Elastic, FilesMoveOffANodeBeforeItGoes) {
  ElasticRun run(R"(
tasks:
  make: {cores: 4, estimate: 100, outputs: {$WEFT_LOCAL/x: 125M}}
  pause: {after: make, estimate: 5000}
  use: {after: pause, gpus: 1, estimate: 100, inputs: [$WEFT_LOCAL/x]}
)");
  EXPECT_EQ(run.simulate().tasks[TaskId{0}].attempts, 1);
  EXPECT_EQ(run.result.transfer_count, 2);
  EXPECT_THAT(run.jobs().front(), "cpu 4: 0 60 161");
}

TEST(Elastic, AJobAtItsLimitIsFollowedByAnotherWithNoGap) {
  ElasticRun run("tasks: {t: {foreach: {i: 1..4}, max_parallel: 1, cores: 4, estimate: 400}}");
  run.kinds.kinds.front().longest = Seconds{1100};
  run.simulate();
  EXPECT_THAT(run.jobs(), ElementsAre("cpu 4: 0 60 860", "cpu 4: 770 830 1660"));
}

/// Runs a job on the first further node that asks for `wanted`, and gets what `grant` makes of its request.
void run_job(engine::JobTable& table, Seconds wanted, const std::function<Seconds(Seconds)>& grant) {
  const Seconds asked = table.length_to_ask(0, wanted);
  table.on_asked(NodeId{1}, {}, asked, Seconds{0});
  table.on_started(NodeId{1}, {}, grant(asked), Seconds{0});
  table.on_ended(NodeId{1}, Seconds{0});
}

TEST(Elastic, AgentsThatJoinLateDoNotShortenLaterJobs) {
  const ElasticRun run("tasks: {t: {estimate: 10}}");
  engine::JobTable table(&run.kinds);
  for (int job = 0; job < 3; ++job)
    run_job(table, Seconds{200}, [](Seconds asked) { return asked - Seconds{90}; });
  EXPECT_EQ(table.kinds().front().longest, kNever);
  EXPECT_EQ(table.length_to_ask(0, Seconds{200}), Seconds{290});
}

TEST(Elastic, ASiteThatShortensAllJobsIsNoticed) {
  const ElasticRun run("tasks: {t: {estimate: 10}}");
  engine::JobTable table(&run.kinds);
  for (int job = 0; job < 3; ++job) run_job(table, Seconds{800}, [](Seconds) { return Seconds{600}; });
  EXPECT_EQ(table.kinds().front().longest, Seconds{600});
}

std::string drawn_tasks(Random& random) {
  std::string text = "resources: {seats: 3}\ntasks:\n";
  const std::uint32_t steps = 1 + random.below(8);
  for (std::uint32_t step = 0; step < steps; ++step) {
    const bool is_sweep = random.below(2) == 0;
    text += fmt::format("  t{}: {{retries: 20, outputs: {{$WEFT_LOCAL/{}-{}: {}M}}", step, step,
                        is_sweep ? "$i" : "0", random.below(500));
    if (is_sweep) text += fmt::format(", foreach: {{i: 0..{}}}", random.below(12));
    if (is_sweep && random.below(4) == 0) text += ", max_parallel: 2";
    if (random.below(6) > 0) text += fmt::format(", estimate: {}", 1 << random.below(10));
    if (step > 0 && random.below(3) > 0)
      text += fmt::format(", inputs: [$WEFT_LOCAL/{}-0]", random.below(step));
    if (step > 0 && random.below(2) == 0) text += fmt::format(", after: t{}", random.below(step));
    constexpr std::array kNeeds{"",
                                "",
                                ", cores: 4",
                                ", cores: 2, memory: 3G",
                                ", gpus: 1",
                                ", gpus: 2, cores: 3",
                                ", partition: gpu",
                                ", nodes: 2, cores: 2",
                                ", resources: {seats: 2}"};
    text += fmt::format("{}}}\n", kNeeds.at(random.below(kNeeds.size())));
  }
  return text;
}

/// Checks that each task's last attempt lay within a job, and that no job was overfull at its start.
void expect_tasks_within_jobs(const ElasticRun& run) {
  const Schedule& schedule = run.result.schedule;
  for (const TaskId task : run.workflow.tasks.ids()) {
    const Slot& slot = schedule[task];
    if (slot.node == NodeId{0}) continue;
    const auto job = std::ranges::find_if(run.result.jobs, [&](const Simulation::Job& any) {
      return any.node == slot.node && any.start <= slot.start && slot.end <= any.end;
    });
    ASSERT_NE(job, run.result.jobs.end()) << run.workflow.tasks[task].name;
    EXPECT_EQ(run.kind_of(slot.node).nodes, run.workflow.step_of(task).nodes);
    Resources used{.cores = 0};
    for (const TaskId other : run.workflow.tasks.ids()) {
      const Slot& beside = schedule[other];
      if (beside.node == slot.node && beside.start <= slot.start && slot.start < beside.end)
        used += run.workflow.step_of(other).needs;
    }
    EXPECT_TRUE(job->each.covers(used)) << run.workflow.tasks[task].name;
  }
}

void expect_jobs_within_quota(const ElasticRun& run) {
  for (const Simulation::Job& job : run.result.jobs) {
    JobAmount held;
    for (const Simulation::Job& other : run.result.jobs) {
      if (other.asked <= job.asked && job.asked < other.end)
        held = held + JobAmount::of(run.kind_of(other.node).nodes, other.each);
    }
    EXPECT_TRUE(run.kinds.quotas.front().covers(held));
  }
}

TEST(Elastic, DrawnRunsEndWithinTheirJobsAndQuotas) {
  const std::uint64_t seeds = std::stoull(environment_variable("WEFT_SEEDS").value_or("300"));
  for (std::uint64_t seed = 1; seed <= seeds && !HasFailure(); ++seed) {
    Random random(seed);
    const std::string tasks = drawn_tasks(random);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, tasks));
    ElasticRun run(tasks, 2 + static_cast<int>(random.below(6)), Seconds(1 << random.below(10)));
    run.add_kind({.name = "cpu", .capacity = {4, Bytes::mebibytes(4096)}, .nodes = 2});
    if (random.below(3) == 0) run.kinds.quotas.front().cores = 4 + random.below(8);
    for (JobKind& kind : run.kinds.kinds) {
      if (random.below(3) == 0) kind.longest = Seconds{3000};
      kind.is_whole = random.below(4) == 0 && kind.nodes == 1;
    }
    Conditions conditions{.noise = random.below(2) * 0.3, .seed = seed, .wait_noise = 1.0 * random.below(2)};
    const bool has_faults = random.below(2) == 0;
    if (has_faults) conditions.failure_chance = 0.1;
    for (int loss = 0; has_faults && loss < 2; ++loss)
      conditions.losses.push_back({static_cast<NodeId>(1 + random.below(run.platform.nodes.size() - 1)),
                                   Seconds(random.below(1000))});

    ASSERT_TRUE(run.simulate(conditions).succeeded);
    expect_tasks_within_jobs(run);
    expect_jobs_within_quota(run);
    if (has_faults || conditions.noise != 0) continue;
    for (const Simulation::OfTask& task : run.result.tasks) EXPECT_EQ(task.attempts, 1);
  }
}

}  // namespace
}  // namespace weft::test
