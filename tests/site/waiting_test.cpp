// These test what a job waits for, and what weft status says about it. The nodes are equal, with two cores
// each.

#include "tests/site/at_site.hpp"

namespace weft::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Waiting : public AtSite {
 protected:
  /// Gives a command that submits flow.yaml to nodes of these speeds.
  std::string submit(const std::string& speeds = "1 1 1") const {
    out("set -- " + speeds +
        R"(; echo "nodes: {node1: {speed: $1}, node2: {speed: $2}, node3: {speed: $3}}" > site.yaml)");
    return "sbatch --parsable --dag flow.yaml --dag-platform site.yaml --dag-history off --mem=400M";
  }

  void occupy(const std::string& nodes, const std::string& flags = "") const {
    colleague("job=$(sbatch --parsable -o /dev/null -t 60 --exclusive -w " + nodes + " " + flags +
              R"sh( --wrap 'sleep 3600'); await '[ "$(squeue -h -j '$job' -o %t)" = R ]')sh");
  }

  /// The plan needs one fast node and one slow one, and the other fast node is busy.
  void plan_on_two_kinds() const {
    write("flow.yaml", R"(
tasks:
  t: {foreach: {i: 1..30}, run: 'touch started; [ -e go ] || sleep 300', estimate: 1s}
)");
    occupy("node2");
  }
};

TEST_F(Waiting, AJobTakesAnEqualNodeIfAnotherJobComesFirst) {
  write("flow.yaml", "tasks: {t: {run: 'true', estimate: 1m}}");
  const std::string job = out(submit("2 2 1") + " --hold");
  EXPECT_EQ(out("squeue -h -j " + job + " -o '%n|%x'"), "|node3");
  occupy("node1");
  out("scontrol release " + job + "; weft status --watch");
  EXPECT_EQ(task("t")["node"], "node2");
}

TEST_F(Waiting, OnlyTheNodeWithNoEqualIsNamed) {
  write("flow.yaml", "tasks: {t: {foreach: {i: 1..60}, run: 'true', estimate: 1m}}");
  EXPECT_EQ(out("squeue -h -o '%n %D' -j $(" + submit("1 1 2") + " --hold -N2)"), "node3 2");
}

TEST_F(Waiting, APinIsDroppedIfAnotherJobComesFirst) {
  plan_on_two_kinds();
  const std::string job = out("touch go; " + submit("2 2 1") + " --hold -N2");
  EXPECT_EQ(out("squeue -h -j " + job + " -o %n"), "node1");
  // The job is kept back until the colleague has moved from one fast node to the other.
  out("scontrol update JobId=" + job + " StartTime=now+1hour; scontrol release " + job);
  occupy("node1");
  colleague("scancel -w node2");
  out("scontrol update JobId=" + job + " StartTime=now; await test -e started; weft status --watch");
  EXPECT_EQ(out("weft status --json | jq -c '[.nodes[].name]'"), R"(["node2","node3"])");
}

TEST_F(Waiting, APreemptedJobDropsItsPin) {
  plan_on_two_kinds();
  const std::string job = out(submit("2 2 1") + " -N2; await test -e started");
  EXPECT_EQ(out("squeue -h -j " + job + " -o %n"), "node1");
  occupy("node1", "--qos urgent");
  colleague("scancel -w node2");
  out("await 'weft status | grep -q BeginTime'");
  EXPECT_THAT(out("weft status"), AllOf(HasSubstr("expected to start at"), Not(HasSubstr(" left ("))));
  out("touch go; scontrol update JobId=" + job + " StartTime=now; weft status --watch");
  EXPECT_EQ(out("weft status --json | jq -c '[.nodes[0, 1].name]'"), R"(["node2","node3"])");
}

TEST_F(Waiting, APinThatCannotBeDroppedMovesToAnEqualNode) {
  write("flow.yaml", "tasks: {a: {run: 'true', constraint: fast}, b: {run: 'true', constraint: old}}");
  const std::string job = out(submit() + " --hold");
  const std::string pin = out("squeue -h -j " + job + " -o %n");
  EXPECT_THAT(pin, ::testing::AnyOf("node[1-2]", "node[1,3]"));
  const std::string old = pin == "node[1-2]" ? "node2" : "node3";
  out("scontrol update JobId=" + job + " StartTime=now+1hour; scontrol release " + job);
  occupy(old);
  // On a busy machine, the review that sbatch has started may be over before the node is taken.
  out("weft review-pin weft-runs/*");
  out("scontrol update JobId=" + job + " StartTime=now; await 'weft status | grep -q succeeded'");
  EXPECT_EQ(task("b")["node"], old == "node2" ? "node3" : "node2");
}

TEST_F(Waiting, StatusSaysWhyTheFirstJobWaits) {
  write("flow.yaml", "tasks: {t: {run: 'true'}}");
  const std::string job = out(submit() + " --hold");
  EXPECT_THAT(out("weft status"),
              HasSubstr("job " + job + ": it is held until you run scontrol release (JobHeldUser)"));
  const std::string start = out("date -d '+2 hours' +%FT%H:%M");
  out("scontrol update JobId=" + job + " StartTime=" + start + "; scontrol release " + job +
      "; await 'weft status | grep -q BeginTime'");
  EXPECT_EQ(out("SLURM_TIME_FORMAT=relative weft status --json | jq -r '.waiting | .reason, (.expected_start "
                "| floor)'"),
            "BeginTime\n" + out("date +%s -d " + start));
}

TEST_F(Waiting, StatusSaysWhyASuccessorWaits) {
  set_policy(R"(if job.dependency ~= nil then job.begin_time = os.time() + 3600 end)");
  write("flow.yaml", "tasks: {a: {run: 'true', estimate: 1s}, b: {after: a, run: 'true', estimate: 1h}}");
  const std::string first = out(submit() + " -t 1; await 'weft status | grep -q BeginTime'");
  EXPECT_NE(status()["job_id"], first);
  EXPECT_THAT(out("weft status"),
              AllOf(HasSubstr("(BeginTime); expected to start at"), Not(HasSubstr(" left ("))));
}

TEST_F(Waiting, StatusSaysWhyATasksJobWaits) {
  write("flow.yaml", "tasks: {t: {run: 'true', cores: 2, estimate: 76s}}");
  occupy("node[1-2]");
  out("sbatch --dag flow.yaml --dag-mode=jobs; await 'weft status | grep -q Resources'");
  EXPECT_THAT(out("weft status"),
              AllOf(HasSubstr(" of t: other jobs are using the nodes that it needs (Resources)"),
                    HasSubstr("0/1 tasks, waiting in the queue"), Not(HasSubstr(" left ("))));
  EXPECT_EQ(out("weft status --json | jq -c '[.waiting, .forecast_makespan, .tasks[0].waiting.reason]'"),
            R"([null,null,"Resources"])");
}

}  // namespace
}  // namespace weft::test
