#include "slurm/sizing/node_choice.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/hostlist.hpp"
#include "base/text.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;

class NodeChoice : public ::testing::Test {
 protected:
  /// Other jobs use all but `free` of its cores.
  void add(const std::string& name, int cores, int mebibytes, const std::string& features, int free,
           double speed = 1, int gpus = 0) {
    const char* const partly = free == 0 ? "alloc" : "mix";
    lines_ += fmt::format("{}|main|{}|{}|{}|{}|gpu:{}|0/{}/0/0|{}|gpu:0\n", name, cores, mebibytes, features,
                          free == cores ? "idle" : partly, gpus, free, mebibytes / cores * (cores - free));
    speeds_[name] = speed;
  }

  void add_slow_node_beside_busy_fast_ones() {
    add("fast1", 4, 4000, "x", 0, 4);
    add("fast2", 4, 4000, "x", 0, 4);
    add("slow", 4, 4000, "x", 4);
  }

  void add_mixed_cluster() {
    add("a1", 8, 8000, "new,ib", 0, 1.02);
    add("a2", 8, 8000, "new,ib", 8);
    add("b1", 2, 64000, "old,ib", 2);
    add("b2", 2, 4000, "old", 2);
    lines_ += "a3|main|8|8000|new|drain|(null)|0/0/8/8|0|gpu:0\n";
  }

  /// Returns the chosen nodes, with "like" in front if the job is not pinned to them, or else the error. Busy
  /// nodes are free after `wait`.
  std::string choose(std::string_view flags, const std::string& keys, Seconds wait = Seconds{0},
                     const std::string& limits = "") {
    const Workflow workflow =
        workflow_from(keys.starts_with("tasks") ? keys : "tasks: {t: {run: x, " + keys + "}}");
    const slurm::Request request{sbatch::CommandLine(split(flags, ' '))};
    questions_ = 0;
    std::string answer;
    const std::string error = error_from([&] {
      slurm::Candidates candidates(slurm::parse_node_records(lines_),
                                   slurm::Partition::parse("PartitionName=main " + limits), request);
      for (Node& node : candidates.platform.nodes) node.speed = speeds_[node.name];
      const auto will_run = [&](const slurm::NodeChoice& asked) -> std::optional<Seconds> {
        ++questions_;
        if (asked.platform.nodes.size() > most_nodes_of_account_) return std::nullopt;
        return asked.is_pinned ? Seconds{0} : wait;
      };
      choice_ = choose_nodes(workflow, candidates, request, {.evaluations = 100}, will_run);
      std::vector<std::string> names;
      for (const Node& node : choice_.platform.nodes) names.push_back(node.name);
      answer = (choice_.is_pinned ? "" : "like ") + compress_hostlist(names);
    });
    EXPECT_LE(questions_, 6);
    return answer.empty() ? error : answer;
  }

  std::string size() const { return fmt::to_string(fmt::join(choice_.size_flags, " ")); }

  static constexpr const char* kWide = "estimate: 10, foreach: {i: 1..1000}";
  static constexpr Seconds kLong{1e5};
  std::string lines_;
  std::map<std::string, double> speeds_;
  std::size_t most_nodes_of_account_ = 100;
  int questions_ = 0;
  slurm::NodeChoice choice_;
};

TEST_F(NodeChoice, AsksForNoMoreThanThePlanUses) {
  add_mixed_cluster();
  EXPECT_EQ(choose("", "cores: 3"), "a2");
  EXPECT_EQ(size(), "--mem=3000M --ntasks-per-node=1 --cpus-per-task=3");
  EXPECT_EQ(questions_, 1);
  EXPECT_EQ(choose("-N1", "memory: 40000"), "b1");
  EXPECT_EQ(size(), "--mem=40200M --ntasks-per-node=1 --cpus-per-task=1");
  EXPECT_EQ(choose("", kWide, kLong), "a2,b[1-2]");
  EXPECT_EQ(size(), "--exclusive --mem=0M");
}

TEST_F(NodeChoice, TakesNoNodeThatBarelyHelps) {
  add("big", 64, 64000, "x", 64);
  add("tiny", 1, 1000, "x", 1);
  add("half", 32, 64000, "x", 32);
  EXPECT_EQ(choose("", "estimate: 10, foreach: {i: 1..9700}"), "big,half");
}

TEST_F(NodeChoice, TakesAFreeSlowNodeIfTheWaitIsLong) {
  add_slow_node_beside_busy_fast_ones();
  EXPECT_EQ(choose("", "estimate: 400", Seconds{500}), "slow");
}

TEST_F(NodeChoice, WaitsForAnyFastNodeIfThatEndsSooner) {
  add_slow_node_beside_busy_fast_ones();
  EXPECT_EQ(choose("", "estimate: 400", Seconds{100}), "like fast2");
  EXPECT_THAT(choice_.unwanted, ::testing::ElementsAre("slow"));
}

TEST_F(NodeChoice, IgnoresTheQueueForAJobThatWaitsForAnother) {
  add_slow_node_beside_busy_fast_ones();
  EXPECT_EQ(choose("--dependency=afterok:1", "estimate: 400"), "like fast2");
  EXPECT_EQ(questions_, 0);
}

TEST_F(NodeChoice, TakesWhatOtherJobsLeaveOfANode) {
  add("n1", 16, 16000, "x", 6);
  add("n2", 16, 16000, "x", 4);
  add("n3", 16, 16000, "x", 1);
  EXPECT_EQ(choose("", kWide, kLong), "n[1-2]");
  EXPECT_EQ(size(), "--mem=4000M --ntasks-per-node=1 --cpus-per-task=4");
}

TEST_F(NodeChoice, AsksForGpusOnEachNodeOrTakesUnequalNodesWhole) {
  add("cpu", 8, 8000, "x", 8);
  add("gpu", 4, 4000, "x", 4, 1, 4);
  EXPECT_EQ(choose("", "gpus: 1, foreach: {i: 1..2}"), "gpu");
  EXPECT_THAT(size(), HasSubstr("--gres=gpu:2"));
  const std::string both = "tasks: {g: {run: x, gpus: 1}, c: {run: x, foreach: {i: 1..100}}}";
  EXPECT_EQ(choose("", both), "cpu,gpu");
  EXPECT_EQ(size(), "--exclusive --mem=0M");
  EXPECT_EQ(choose("-c2", both), "gpu");
  EXPECT_EQ(choose("", "nodes: 2, cores: 4"), "cpu,gpu");
}

TEST_F(NodeChoice, DerivesATimeLimitFromTheRangeButNeverFromAGuess) {
  add("n", 1, 1000, "x", 1);
  choose("", "estimate: 1h");
  EXPECT_GT(choice_.time_limit, choice_.range.value_or(MakespanRange{}).high);
  EXPECT_LT(choice_.time_limit, Seconds{3 * 3600});
  choose("", "estimate: 1h", {}, "MaxTime=00:30:00");
  EXPECT_EQ(choice_.time_limit, Seconds{1800});
  for (const auto& [flags, keys] : {std::pair("", "cores: 1"), {"-t 5", "estimate: 1h"}}) {
    choose(flags, keys);
    EXPECT_FALSE(choice_.time_limit) << keys;
  }
}

TEST_F(NodeChoice, FollowsTheUsersFlags) {
  add_mixed_cluster();
  EXPECT_EQ(choose("-x a[1-2]", kWide), "b[1-2]");
  EXPECT_EQ(choose("-C old&ib", kWide), "b1");
  EXPECT_EQ(choose("-w b1,a1", "cores: 1"), "like a1,b1");
  EXPECT_EQ(choose("-c4", kWide), "like a[1-2]");
  EXPECT_EQ(size(), "");
  EXPECT_EQ(choose("--mem=16GB", kWide), "b1");
  EXPECT_EQ(size(), "--exclusive");
}

TEST_F(NodeChoice, FollowsThePartitionsLimits) {
  add_mixed_cluster();
  EXPECT_EQ(choose("-C old", "cores: 1", {}, "MinNodes=2"), "b[1-2]");
  EXPECT_EQ(choose("", kWide, kLong, "MaxNodes=1 MaxCPUsPerNode=4 MaxMemPerNode=1000"), "a2");
  EXPECT_EQ(size(), "--mem=1000M --ntasks-per-node=1 --cpus-per-task=4");
}

TEST_F(NodeChoice, AsksForFewerNodesIfSlurmRefusesTheJob) {
  add_mixed_cluster();
  most_nodes_of_account_ = 1;
  EXPECT_EQ(choose("-C old", kWide), "b1");
}

TEST_F(NodeChoice, SaysWhyARequestCannotBeMet) {
  add_mixed_cluster();
  EXPECT_THAT(choose("-c16", "cores: 1"), HasSubstr("has less than the 16 cores"));
  EXPECT_THAT(choose("-c2", "memory: 1G", {}, "DefMemPerCPU=100"),
              HasSubstr("with 2 cores and 200M of memory"));
  EXPECT_THAT(choose("-N4", "cores: 1", {}, "MaxNodes=3"), HasSubstr("more than the 3 nodes"));
  EXPECT_THAT(choose("-C old", "cores: 4"), HasSubstr("needs 4 cores"));
  EXPECT_THAT(choose("-C arm", "cores: 1"), HasSubstr("does not meet --constraint"));
  EXPECT_THAT(choose("", "nodes: 3, cores: 4"), HasSubstr("only 2 nodes can hold it"));
}

}  // namespace
}  // namespace weft::test
