#include <gmock/gmock.h>

#include "tests/site/at_site.hpp"

namespace weft::test {
namespace {

// The partition main has node1 and node2, and slow has node3. Each has two cores, and node3 has two GPUs.

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Elastic : public AtSite {
 protected:
  void SetUp() override {
    AtSite::SetUp();
    configure({"PartitionName=main Nodes=node1,node2", "PartitionName=slow Nodes=node3",
               "SchedulerParameters=batch_sched_delay=0,sched_min_interval=0"});
    write("site.yaml", "nodes: {'node[1-3]': {speed: 1, cores: 2}}");
  }

  static constexpr const char* kSubmit = "sbatch --dag flow.yaml --dag-platform site.yaml --dag-history off";

  std::string jq(const std::string& filter) const {
    return out("weft status --json | jq -r '" + filter + "' | xargs");
  }
  /// Submits a task that runs in slow until there is a file `go`, and waits for it to start.
  void start_waiting_task(const std::string& flags = "") const {
    write("flow.yaml", R"(
tasks:
  t: {run: 'echo $SLURM_JOB_ID >> started; until ls | grep -qx go; do sleep 0.2; done', partition: slow, estimate: 5m}
  other: {run: 'true'}
)");
    out(kSubmit + flags + "; await 'ls | grep -q started'");
  }
  void await_empty_queue() const { out(R"sh(await '[ -z "$(squeue -h)" ]')sh"); }
};

TEST_F(Elastic, StagesRunInTheirPartitionsAndPassLocalFiles) {
  write("flow.yaml", R"(
tasks:
  make: {run: 'echo made > $WEFT_LOCAL/a', cores: 2, outputs: [$WEFT_LOCAL/a], estimate: 1s}
  pause: {run: 'sleep 1', after: make}
  train:
    run: 'cat $WEFT_LOCAL/a; echo $SLURM_JOB_PARTITION $CUDA_VISIBLE_DEVICES | tee $WEFT_LOCAL/b'
    gpus: 2
    after: pause
    inputs: [$WEFT_LOCAL/a]
    outputs: [$WEFT_LOCAL/b]
  use: {run: 'cp $WEFT_LOCAL/b result', inputs: [$WEFT_LOCAL/b], outputs: [result]}
)");
  EXPECT_THAT(out(std::string(kSubmit) + " 2>&1; weft status --watch"),
              AllOf(HasSubstr("no single job can run all its tasks"),
                    HasSubstr("1 job in slow with 1 core, 2 GPUs")));
  EXPECT_EQ(out("weft logs train"), "made\nslow 0,1");
  EXPECT_EQ(read("result"), "slow 0,1\n");
  EXPECT_EQ(jq(".tasks[].attempts"), "1 1 1 1");
  EXPECT_EQ(jq(".allocations[] | select(.start) | .partition, .gpus, .state"), "main 0 ended slow 2 ended");
  EXPECT_EQ(task("train")["node"], "node3");
  EXPECT_THAT(out("weft status --explain"), HasSubstr("PARTITION"));
  EXPECT_THAT(out("weft report -o page.html; cat page.html"), HasSubstr("2 GPUs"));
  await_empty_queue();
  out("await 'sacct -nX -o state --name flow+slow | grep -q COMPLETED'");
}

TEST_F(Elastic, ThePromptChoosesTheMode) {
  const auto prompt = [&](const std::string& tasks, const std::string& flags = "") {
    write("flow.yaml", "defaults: {run: 'true', estimate: 1h}\ntasks: " + tasks);
    return out(kSubmit + flags + " --test-only 2>&1 || true");
  };
  write("slow.sh", "#!/bin/sh\n#SBATCH -p slow\n");
  write("foreign.sh", "#!/bin/sh\n#SBATCH -p elsewhere\n");
  const auto is_elastic = HasSubstr("in jobs that come and go");
  EXPECT_THAT(prompt("{a: {}, b: {partition: slow}}"), HasSubstr("since task 'b' runs in partition slow"));
  EXPECT_THAT(prompt("{a: {}, b: {script: slow.sh}}"), is_elastic);
  EXPECT_THAT(prompt("{a: {partition: slow}}"), AllOf(Not(is_elastic), HasSubstr("in partition slow")));
  EXPECT_THAT(prompt("{a: {}, b: {script: foreign.sh}}"), HasSubstr("runs as one job in main"));
  EXPECT_THAT(prompt("{a: {}, b: {partition: slow}}", " -N 1"), HasSubstr("runs as one job in main"));
  EXPECT_THAT(prompt("{a: {}, b: {partition: slo}}"), HasSubstr("did you mean 'slow'"));
  for (const char* tasks : {"{a: {}, b: {partition: nope}}", "{b: {partition: nope}}"})
    EXPECT_THAT(prompt(tasks), HasSubstr("flow.yaml:2: task 'b': no partition is named 'nope'"));
  EXPECT_THAT(prompt("{a: {gpus: 3}}"), HasSubstr("the nearest is node3"));
  EXPECT_THAT(
      prompt("{a: {cores: 2, partition: slow}, b: {after: a}, c: {after: b, cores: 2, partition: slow}}"),
      AllOf(HasSubstr("1 job in slow"), Not(HasSubstr("2 jobs in slow"))));
  EXPECT_THAT(prompt("{a: {}, b: {partition: slow, gpus: 1}}", " --mem 500"), HasSubstr("you have sized it"));
  EXPECT_THAT(prompt("{a: {}, b: {workflow: flow.yaml, partition: slow}}"), HasSubstr("has none of its own"));
  EXPECT_THAT(prompt("{a: {gpus: 1}, b: {}}", " -p main"), HasSubstr("which no node has"));
  const std::string mostly_idle = "{a: {estimate: 10h}, b: {after: a, foreach: {i: 1..3}}}";
  EXPECT_THAT(prompt(mostly_idle), HasSubstr("would leave its cores mostly idle"));
  EXPECT_THAT(prompt(mostly_idle, " --dag-mode allocation"), Not(is_elastic));
  EXPECT_THAT(prompt("{a: {foreach: {i: 1..4}}}"), Not(is_elastic));
  EXPECT_THAT(prompt("{a: {foreach: {i: 1..40}}}", " --dag-max-nodes 1"), Not(HasSubstr("node[1-2]")));
  EXPECT_THAT(prompt("{a: {}}", " --dag-mode elastic --dag-deadline 2h"),
              HasSubstr("cannot go with a deadline"));
  set_qos("normal", "MaxJobsPerUser=1");
  EXPECT_THAT(prompt("{a: {}, b: {partition: slow}}"), HasSubstr("MaxJobsPerUser=1"));
}

TEST_F(Elastic, ThePromptWarnsOfWhatWillHoldTheRunUp) {
  write("flow.yaml", "defaults: {run: 'true', estimate: 1h}\ntasks: {a: {}, b: {partition: slow}}");
  const std::string prompt = std::string(kSubmit) + " --test-only 2>&1";
  EXPECT_THAT(out(prompt), AllOf(Not(HasSubstr("never end")), Not(HasSubstr("is down"))));
  configure({"PartitionName=slow MaxTime=30 State=DOWN"});
  EXPECT_THAT(out(prompt),
              AllOf(HasSubstr("task 'b' is expected to take 1h"), HasSubstr("partition slow is down")));
}

TEST_F(Elastic, TheRunWaitsForRoomUnderTheLimitOnSubmittedJobs) {
  set_qos("normal", "MaxSubmitJobsPerUser=2");
  write("flow.yaml", "tasks: {t: {run: 'true', partition: slow}, other: {run: 'true'}}");
  out(std::string(kSubmit) +
      " --hold; sbatch --hold -J other --wrap true; scontrol release $(squeue -hn flow -o %i)");
  out("await 'grep -qs \"takes no more jobs\" weft-runs/*/logs/coordinator.log'; scancel -n other; weft "
      "status --watch");
  EXPECT_EQ(jq(".state"), "succeeded");
}

TEST_F(Elastic, ATaskThatLagsGetsASecondAttemptInAnotherJob) {
  write("flow.yaml", R"(
tasks:
  t: {foreach: {i: 1..2}, cores: 2, estimate: 5s, speculate: true, run: 'sleep 5; if mkdir first; then sleep 600; fi'}
  later: {foreach: {i: 1..2}, cores: 2, estimate: 5s, after: t, run: 'true'}
)");
  out("sbatch --dag flow.yaml --dag-platform site.yaml --dag-history off --dag-mode elastic -p main,slow; "
      "weft status --watch");
  EXPECT_THAT(out("weft status --explain"), HasSubstr("has the result of"));
}

TEST_F(Elastic, TheRunKeepsToTheLimitOnJobs) {
  set_qos("normal", "MaxSubmitJobsPerUser=2");
  write("flow.yaml", R"(
defaults: {run: 'squeue -h -t PD,R | wc -l >> queued', cores: 2, estimate: 10m}
tasks: {a: {}, b: {partition: slow}}
)");
  run_job(kSubmit);
  EXPECT_EQ(read("queued"), "2\n2\n");
}

TEST_F(Elastic, ATaskOfSeveralNodesGetsAJobOfThem) {
  write("flow.yaml", "tasks: {t: {run: hostname, nodes: 2}}");
  run_job(std::string(kSubmit) + " --dag-mode elastic");
  EXPECT_EQ(out("weft logs t | sort | xargs"), "node1 node2");
}

TEST_F(Elastic, AJobWaitsForANodeThatWasDrainedAfterTheSubmission) {
  write("flow.yaml", "tasks: {a: {run: touch a}, b: {run: touch b, partition: slow, after: a}}");
  const std::string job = out(std::string(kSubmit) + " --parsable --hold");
  admin("scontrol update NodeName=node3 State=drain Reason=reboot");
  out("scontrol release " + job + "; await 'squeue -h -p slow | grep -q .'");
  admin("scontrol update NodeName=node3 State=resume");
  out("weft status --watch");
  EXPECT_EQ(jq(".tasks[].state"), "succeeded succeeded");
}

TEST_F(Elastic, AGeneratedSubWorkflowMayNeedAnotherPartitionThanLastTime) {
  write("flow.yaml", R"(
tasks:
  write: {run: cp next.yaml sub.yaml, inputs: next.yaml, outputs: sub.yaml}
  sub: {workflow: sub.yaml, after: write}
)");
  const std::string submit = "sbatch --dag flow.yaml --dag-platform site.yaml --dag-mode elastic";
  write("next.yaml", "tasks: {s: {run: 'true'}}");
  run_job(submit);
  write("next.yaml", "tasks: {s: {run: 'echo $SLURM_JOB_PARTITION > where', partition: slow}}");
  run_job(submit);
  EXPECT_EQ(read("where"), "slow\n");
}

TEST_F(Elastic, ACancelLeavesNoJob) {
  colleague(
      R"sh(sbatch -o /dev/null -t 60 --exclusive -p slow --wrap 'sleep 3600'; await '[ "$(squeue -h -o %t)" = R ]')sh");
  write("flow.yaml",
        "defaults: {run: 'touch started; sleep 300', cores: 2}\ntasks: {a: {}, b: {partition: slow}}");
  out(std::string(kSubmit) +
      "; await 'ls | grep -q started'; await 'weft status | grep -q \"waiting .* in slow\"'");
  out(R"sh(scancel -n flow; await '[ -z "$(squeue -h --me)" ]')sh");
  EXPECT_EQ(status()["state"], "cancelled");
}

TEST_F(Elastic, JobsEndWhenTheRunsOwnJobIsKilled) {
  start_waiting_task(" --dag-node-timeout 3s");
  EXPECT_EQ(out("stat -c %a weft-runs/*/jobs"), "700");
  out("scancel --signal KILL --full -n flow");
  await_empty_queue();
  out(std::string("touch go; ") + kSubmit + " --dag-node-timeout 3s --dag-resume; weft status --watch");
}

TEST_F(Elastic, ATaskWhoseJobIsTakenAwayGetsAnother) {
  start_waiting_task();
  out(R"sh(scancel -n flow+slow; await '[ "$(sort -u started | wc -l)" = 2 ]'; touch go; weft status --watch)sh");
  EXPECT_EQ(out("weft show t --json | jq -r '.attempts[].outcome' | xargs"), "stopped success");
  EXPECT_THAT(out("weft status"), AllOf(HasSubstr("has left"), Not(HasSubstr("was lost"))));
}

TEST_F(Elastic, ANewCoordinatorTakesTheJobsOver) {
  start_waiting_task();
  for (int round = 0; round < 2; ++round) {
    const Json before = status();
    on_node(before["host"], "kill -KILL " + before["pid"].dump());
    out("await 'weft status --json | jq -e \".pid != " + before["pid"].dump() +
        " and .tasks[0].state == \\\"running\\\"\"'");
  }
  out("touch go; weft status --watch");
  EXPECT_EQ(out("wc -l < started"), "1");
  EXPECT_EQ(jq(".allocations | length"), "1");
  await_empty_queue();
}

TEST_F(Elastic, ATaskFailsWithTheReasonIfNoJobCanStart) {
  set_policy(R"(if job.name == "flow+slow" then slurm.log_user("not today"); return slurm.ERROR end)");
  write("flow.yaml", "tasks: {a: {run: 'true'}, b: {run: 'true', partition: slow}}");
  EXPECT_THAT(out(std::string(kSubmit) + " --dag-node-timeout 2s; ! weft status --watch"),
              AllOf(HasSubstr("no job can run b"), HasSubstr("not today")));
}

class ElasticLimits : public Elastic {};

TEST_F(ElasticLimits, ATaskThatSavesItsStateGoesOnInTheNextJob) {
  configure({"PartitionName=slow MaxTime=1"});
  write("flow.yaml", R"(
tasks:
  t:
    run: "if [ -e state ]; then cp state result; exit; fi; trap 'echo saved > state; exit' USR1; while true; do sleep 0.2 || true; done"
    partition: slow
    estimate: 10m
    checkpoint: {signal: USR1, grace: 40s}
    updates: state
    outputs: result
  other: {run: 'true'}
)");
  run_job(kSubmit);
  EXPECT_EQ(read("result"), "saved\n");
  EXPECT_EQ(out("weft show t --json | jq -r '.attempts[].outcome' | xargs"), "stopped success");
}

TEST_F(ElasticLimits, ATaskThatNoJobIsLongEnoughForFails) {
  configure({"PartitionName=slow MaxTime=1"});
  write("flow.yaml", "tasks: {t: {run: 'sleep 300', partition: slow}, other: {run: 'true'}}");
  out(std::string(kSubmit) + "; ! weft status --watch");
  EXPECT_EQ(task("t")["outcome"], "timeout");
  EXPECT_EQ(task("t")["attempts"], 1);
}

}  // namespace
}  // namespace weft::test
