#include "agent/memory/memory_policy.hpp"

#include <gmock/gmock.h>

namespace weft::agent {
namespace {

constexpr std::int64_t mebibytes(std::int64_t count) { return Bytes::mebibytes(count).count; }

/// Sizes are in MiB. A task that asks for zero has declared nothing.
TaskMemory task(const std::string& name, int asks, int uses, int processes = 1) {
  return {name, 1, mebibytes(asks), asks > 0, mebibytes(uses), mebibytes(uses) / processes};
}

MemoryLimit job_using(int used) {
  return {.total = mebibytes(2000), .used = mebibytes(used), .is_cgroup = true};
}

MemoryPolicy in_job(const std::vector<TaskMemory>& tasks, int outside = 0) {
  MemoryLimit limit = job_using(outside);
  for (const TaskMemory& one : tasks) limit.used += one.used;
  return {limit, mebibytes(outside), tasks};
}

/// This is how the kernel weighs a process of this many MiB in that job.
int badness(int size, int score) { return size + (score * 2); }

TEST(MemoryPolicy, TheKernelPrefersAnOverrunThatNoSampleHasSeen) {
  for (int asks = 100; asks <= 1700; asks += 100) {
    const MemoryPolicy policy = in_job({task("honest", asks, asks - 10), task("hog", 1900 - asks, 0)});
    EXPECT_GT(badness(2010 - asks, policy.oom_score_adj(1)), badness(asks - 10, policy.oom_score_adj(0)))
        << asks;
  }
}

TEST(MemoryPolicy, TheKernelPrefersAnOverrunOfManySmallProcesses) {
  const MemoryPolicy policy = in_job({task("honest", 1400, 1395), task("hog", 500, 600, 60)});
  EXPECT_GT(badness(10, policy.oom_score_adj(1)), badness(1395, policy.oom_score_adj(0)));
}

TEST(MemoryPolicy, TheKernelPrefersATaskThatIsAllowedEverythingToWeftItself) {
  EXPECT_GT(badness(10, in_job({task("all", 2000, 100, 10)}).oom_score_adj(0)), badness(150, 0));
}

TEST(MemoryPolicy, TasksThatAskForNothingShareWhatIsLeftByTheirCores) {
  TaskMemory wide = task("wide", 0, 0);
  wide.cores = 2;
  const MemoryPolicy policy = in_job({task("honest", 900, 0), task("narrow", 0, 0), wide}, 100);
  EXPECT_EQ(policy.allowance(1), mebibytes(300));
  EXPECT_EQ(policy.allowance(2), mebibytes(600));
}

TEST(MemoryPolicy, NothingIsKilledWhileThereIsRoom) {
  EXPECT_EQ(in_job({task("honest", 1400, 900), task("hog", 100, 1000)}).task_to_kill(), std::nullopt);
}

TEST(MemoryPolicy, TheWorstOverrunIsKilledWhenMemoryIsNearlyGone) {
  EXPECT_EQ(in_job({task("slight", 1200, 1300), task("hog", 100, 680)}).task_to_kill(), 1);
}

TEST(MemoryPolicy, TasksThatKeepToTheirMemoryMayFillTheJob) {
  EXPECT_EQ(in_job({task("a", 1000, 995), task("b", 1000, 995)}).task_to_kill(), std::nullopt);
}

TEST(MemoryPolicy, ATaskThatIsAloneIsLeftToTheKernel) {
  const MemoryPolicy policy = in_job({task("hog", 100, 1990)});
  EXPECT_EQ(policy.task_to_kill(), std::nullopt);
  EXPECT_EQ(policy.room_to_grow(0), std::nullopt);
}

TEST(MemoryPolicy, ATaskIsKilledBeforeTheKernelWouldKillTheAgentWithIt) {
  MemoryLimit limit = job_using(1990);
  limit.kills_all = true;
  EXPECT_EQ(MemoryPolicy(limit, 0, {task("alone", 2000, 1990)}).task_to_kill(), 0);
}

TEST(MemoryPolicy, OnAPlainMachineOnlyTheKernelKills) {
  MemoryLimit limit = job_using(1990);
  limit.is_cgroup = false;
  EXPECT_EQ(MemoryPolicy(limit, 0, {task("honest", 1400, 1300), task("hog", 100, 690)}).task_to_kill(),
            std::nullopt);
}

TEST(MemoryPolicy, ACgroupLetsAnOverrunHaveOnlyWhatIsFree) {
  const MemoryPolicy policy = in_job({task("honest", 1400, 1000), task("hog", 100, 800)});
  EXPECT_GE(policy.room_to_grow(0), mebibytes(400));
  EXPECT_EQ(policy.room_to_grow(1), mebibytes(160));
}

TEST(MemoryPolicy, AnOverrunIsTheTasksOwnFault) {
  const MemoryKill kill = in_job({task("honest", 1400, 1300), task("hog", 100, 0)}).judge(1, mebibytes(700));
  EXPECT_EQ(kill.outcome, Outcome::out_of_memory);
  EXPECT_EQ(kill.cause, "out of memory: killed at 700M, having asked for 100M");
}

TEST(MemoryPolicy, ASlightOverrunBesideATaskThatAskedForNothingIsNoFault) {
  const MemoryPolicy policy = in_job({task("slight", 1200, 1230), task("hog", 0, 0)});
  EXPECT_EQ(policy.judge(0, mebibytes(1230)).outcome, Outcome::crowded_out);
  EXPECT_EQ(policy.judge(0, mebibytes(1500)).outcome, Outcome::out_of_memory);
}

TEST(MemoryPolicy, ATaskThatDiesForAnOverrunNamesIt) {
  const MemoryKill kill = in_job({task("honest", 1400, 0), task("hog", 100, 900)}).judge(0, mebibytes(1000));
  EXPECT_EQ(kill.outcome, Outcome::crowded_out);
  EXPECT_THAT(kill.cause, testing::EndsWith("; hog used 900M, having asked for 100M"));
}

TEST(MemoryPolicy, ATaskThatAsksForNothingIsRunAgainOnlyIfOtherTasksTookMuch) {
  EXPECT_EQ(in_job({task("a", 0, 0), task("b", 0, 800)}).judge(0, mebibytes(1200)).outcome,
            Outcome::crowded_out);
  EXPECT_EQ(in_job({task("a", 0, 0), task("b", 0, 50)}, 700).judge(0, mebibytes(1250)).outcome,
            Outcome::out_of_memory);
}

TEST(MemoryPolicy, ATaskThatDiesWithinItsMemoryIsNotAtFaultThoughNoSampleSawWhy) {
  EXPECT_EQ(in_job({task("honest", 1400, 0)}).judge(0, mebibytes(1000)).outcome, Outcome::crowded_out);
}

TEST(MemoryPolicy, ATaskThatFillsAJobOfItsOwnIsOutOfMemory) {
  EXPECT_EQ(in_job({task("job", 2000, 0)}, 300).judge(0, mebibytes(1700)).outcome, Outcome::out_of_memory);
}

TEST(MemoryPolicy, OnlySrunsOwnMessageCountsAsAKill) {
  const TaskMemory ranks = task("ranks", 100, 0);
  EXPECT_EQ(kill_reported_by_srun("x\nsrun: error: n2: tasks 0-1: Out Of Memory\n", ranks)
                .value_or(MemoryKill())
                .cause,
            "out of memory: a rank on n2 was killed for using more than the 100M asked for");
  EXPECT_FALSE(kill_reported_by_srun("solver: Out Of Memory\nsrun: error: n2: task 0: Killed\n", ranks));
}

}  // namespace
}  // namespace weft::agent
