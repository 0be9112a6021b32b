#include "slurm/sizing/node_choice.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/hostlist.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"
#include "tests/slurm/node_lines.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;

class NodeChoice : public ::testing::Test {
 protected:
  /// Other jobs use all but `free` of its cores.
  void add(const std::string& name, int cores, int mebibytes, const std::string& features, int free,
           double speed = 1, int gpus = 0) {
    lines_ += node_line(name, cores, mebibytes, free,
                        fmt::format("AvailableFeatures={} Gres=gpu:{}", features, gpus));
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
    lines_ += node_line("a3", 8, 8000, 8, "AvailableFeatures=new State=IDLE+DRAIN");
  }

  /// Returns the chosen nodes, with "like" in front if the job is not pinned to them, or else the error. Busy
  /// nodes are free after `wait`.
  std::string choose(std::string_view flags, const std::string& keys, Seconds wait = Seconds{0},
                     const std::string& limits = "") {
    const Workflow workflow =
        workflow_from(keys.starts_with("tasks") ? keys : "tasks: {t: {run: x, " + keys + "}}");
    slurm::Request request{sbatch::CommandLine(split(flags, ' '))};
    request.leeway = leeway_;
    request.least_time = least_time_;
    questions_ = 0;
    std::string answer;
    const std::string error = error_from([&] {
      slurm::Candidates candidates(slurm::parse_node_records(lines_),
                                   slurm::Partition::parse("PartitionName=main " + limits), request);
      for (Node& node : candidates.platform.nodes) node.speed = speeds_.emplace(node.name, 1).first->second;
      slurm::Accounting accounting{.job_qos = {"QOS 'q'"}};
      for (const auto& [field, value] : slurm::fields_of(qos_)) accounting.job_qos.fields[field] = value;
      candidates.limits = slurm::JobLimits::resolve(candidates.partition, accounting);
      const auto will_run = [&](const slurm::NodeChoice& asked) -> std::optional<Seconds> {
        ++questions_;
        if (is_refused_(asked)) return std::nullopt;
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
  std::string qos_;
  slurm::Leeway leeway_;
  Seconds least_time_{0};
  std::function<bool(const slurm::NodeChoice&)> is_refused_ = [](const auto&) { return false; };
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
  EXPECT_EQ(choose("", kWide, kLong), "a2");
  EXPECT_EQ(size(), "--mem=8000M --ntasks-per-node=1 --cpus-per-task=8");
}

TEST_F(NodeChoice, TakesNoNodeThatBarelyHelps) {
  add("big", 64, 64000, "x", 64);
  add("tiny", 1, 1000, "x", 1);
  add("other", 64, 64000, "x", 64);
  EXPECT_EQ(choose("", "estimate: 10, foreach: {i: 1..9600}"), "big,other");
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
  EXPECT_FALSE(choice_.wait);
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
  const std::string both = "tasks: {g: {run: x, gpus: 1}, c: {run: x, estimate: 1, foreach: {i: 1..100}}}";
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
  EXPECT_EQ(choose("--mincpus=4", kWide), "like a[1-2]");
  EXPECT_EQ(choice_.size.cpus, 8);
  EXPECT_EQ(choose("-c4", kWide), "like a[1-2]");
  EXPECT_EQ(size(), "");
  EXPECT_EQ(choose("--mem=16GB", kWide), "b1");
  EXPECT_EQ(size(), "--ntasks-per-node=1 --cpus-per-task=2");
}

TEST_F(NodeChoice, FollowsThePartitionsLimits) {
  add_mixed_cluster();
  EXPECT_EQ(choose("-C old", "cores: 1", {}, "MinNodes=2"), "b[1-2]");
  EXPECT_EQ(choose("", kWide, kLong, "MaxNodes=1 MaxCPUsPerNode=4 MaxMemPerNode=1000"), "a2");
  EXPECT_EQ(size(), "--mem=1000M --ntasks-per-node=1 --cpus-per-task=4");
}

TEST_F(NodeChoice, AsksForFewerNodesIfSlurmRefusesTheJob) {
  add_mixed_cluster();
  is_refused_ = [](const slurm::NodeChoice& job) { return job.platform.nodes.size() > 1; };
  EXPECT_EQ(choose("-C old", kWide), "like b1");
}

TEST_F(NodeChoice, SaysWhyARequestCannotBeMet) {
  add_mixed_cluster();
  EXPECT_THAT(choose("-c16", "cores: 1"), HasSubstr("has less than the 16 cores"));
  EXPECT_THAT(choose("-c2", "memory: 1G", {}, "DefMemPerCPU=100"),
              HasSubstr("with 2 cores and 200M of memory"));
  EXPECT_THAT(choose("-N4", "cores: 1", {}, "MaxNodes=3"), HasSubstr("over MaxNodes=3 of partition 'main'"));
  EXPECT_THAT(choose("-C old", "cores: 4"), HasSubstr("needs 4 cores"));
  EXPECT_THAT(choose("-C arm", "cores: 1"), HasSubstr("does not meet --constraint"));
  EXPECT_THAT(choose("", "nodes: 3, cores: 4"), HasSubstr("only 2 nodes can hold it"));
}

TEST_F(NodeChoice, GivesAWorkflowOfGuessesAFewCoresOfOneNode) {
  add("gpu", 64, 64000, "x", 64, 1, 4);
  add("cpu", 64, 64000, "x", 64);
  EXPECT_EQ(choose("", "foreach: {i: 1..20}"), "cpu");
  EXPECT_EQ(size(), "--mem=4000M --ntasks-per-node=1 --cpus-per-task=4");
  EXPECT_EQ(choose("", "foreach: {i: 1..5000}"), "cpu");
  EXPECT_EQ(choose("-N2", "foreach: {i: 1..5000}"), "gpu,cpu");
}

TEST_F(NodeChoice, GivesAWorkflowOfGuessesNoMoreMemoryThanMostNodesHave) {
  add("large", 4, 64000, "x", 4, 2);
  add("n1", 4, 4000, "x", 4);
  add("n2", 4, 4000, "x", 4);
  choose("", "foreach: {i: 1..20}");
  EXPECT_EQ(size(), "--mem=4000M --ntasks-per-node=1 --cpus-per-task=4");
}

TEST_F(NodeChoice, DoesNotLetOneGuessShrinkAJob) {
  add("n1", 4, 4000, "x", 4);
  add("n2", 4, 4000, "x", 4);
  EXPECT_EQ(choose("", "tasks: {a: {run: x, estimate: 1h, foreach: {i: 1..80}}, b: {run: x, after: a}}"),
            "n[1-2]");
}

TEST_F(NodeChoice, RentsACloudNodeOnlyForLongStatedWork) {
  add("own", 2, 2000, "x", 2);
  lines_ += node_line("cloud", 8, 8000, 8, "State=IDLE+CLOUD+POWERED_DOWN");
  for (const char* keys : {"foreach: {i: 1..20}", "estimate: 1, foreach: {i: 1..20}"}) {
    EXPECT_EQ(choose("", keys), "own");
    EXPECT_THAT(choice_.avoided, ::testing::ElementsAre("cloud"));
  }
  EXPECT_THAT(choose("", kWide), HasSubstr("cloud"));
  EXPECT_THAT(choose("", "cores: 4"), HasSubstr("cloud"));
}

TEST_F(NodeChoice, KeepsOffTheCloudByAPinIfTheUserExcludesNodes) {
  for (const char* name : {"own1", "own2", "own3"}) add(name, 2, 2000, "x", 0);
  lines_ += node_line("cloud", 8, 8000, 8, "State=IDLE+CLOUD+POWERED_DOWN");
  EXPECT_THAT(choose("", "cores: 1", kLong), ::testing::StartsWith("like own"));
  EXPECT_THAT(choose("-x own1", "cores: 1", kLong), ::testing::AnyOf("own2", "own3"));
  EXPECT_THAT(choice_.pin.value_or(slurm::Pin{}).fallback, ::testing::ElementsAre("own[2-3]"));
}

TEST_F(NodeChoice, LeavesWhatTheSiteSetsAside) {
  lines_ = node_line("n", 4, 2000, 4, "CPUEfctv=3 CoreSpecCount=1 MemSpecLimit=500");
  choose("", kWide);
  EXPECT_EQ(size(), "--mem=1500M --ntasks-per-node=1 --cpus-per-task=3");
}

TEST_F(NodeChoice, TakesMoreCoresOnlyIfATasksMemoryCallsForThem) {
  add("n", 4, 8000, "x", 4);
  choose("", "memory: 900", {}, "MaxMemPerCPU=950");
  EXPECT_EQ(size(), "--mem=950M --ntasks-per-node=1 --cpus-per-task=1");
  choose("", "memory: 2000", {}, "MaxMemPerCPU=950");
  EXPECT_EQ(size(), "--mem=2850M --ntasks-per-node=1 --cpus-per-task=3");
}

TEST_F(NodeChoice, CountsEveryThreadOfACoreAgainstALimit) {
  lines_ = node_line("n", 8, 8000, 8, "CoresPerSocket=4");
  qos_ = "MaxTRESPU=cpu=5";
  choose("", kWide);
  EXPECT_THAT(size(), HasSubstr("--cpus-per-task=4"));
  EXPECT_EQ(choice_.held_back_by, "MaxTRESPerUser=cpu=5 of QOS 'q'");
}

TEST_F(NodeChoice, TakesASmallNodeIfALargeOneWouldCountForTooMuch) {
  add("large", 8, 8000, "x", 8);
  add("small", 4, 4000, "x", 4);
  qos_ = "MaxTRESPJ=cpu=5";
  EXPECT_EQ(choose("", kWide, {}, "OverSubscribe=EXCLUSIVE"), "small");
  EXPECT_THAT(choice_.avoided, ::testing::ElementsAre("large"));
}

TEST_F(NodeChoice, GrowsToMeetAMinimum) {
  add("cpu", 8, 8000, "x", 8);
  add("gpu", 8, 8000, "x", 8, 1, 2);
  qos_ = "MinTRESPJ=cpu=3,gres/gpu=1,mem=5000";
  EXPECT_EQ(choose("", "cores: 1"), "gpu");
  EXPECT_EQ(size(), "--gres=gpu:1 --mem=5000M --ntasks-per-node=1 --cpus-per-task=3");
}

TEST_F(NodeChoice, GivesUpCoresForTheTimeThatATaskNeeds) {
  add("n", 16, 16000, "x", 16);
  qos_ = "MaxTRESMinsPJ=cpu=400";
  choose("", "estimate: 1h, foreach: {i: 1..16}");
  EXPECT_THAT(size(), HasSubstr("--cpus-per-task=4"));
  EXPECT_EQ(choice_.time_limit, std::chrono::minutes(100));
}

TEST_F(NodeChoice, KeepsASuccessorWithinTheLimitOnTime) {
  add("n", 1, 1000, "x", 1);
  qos_ = "MaxWallPJ=2";
  least_time_ = std::chrono::minutes(8);
  choose("", "cores: 1");
  EXPECT_EQ(choice_.time_limit, std::chrono::minutes(2));
}

TEST_F(NodeChoice, ObeysASiteThatForbidsWholeNodes) {
  add("cpu", 8, 8000, "x", 8);
  add("gpu", 2, 4000, "x", 2, 1, 1);
  leeway_.whole_nodes = false;
  EXPECT_EQ(choose("", "tasks: {g: {run: x, gpus: 1}, c: {run: x, estimate: 1, foreach: {i: 1..100}}}"),
            "gpu");
  EXPECT_THAT(choose("", "tasks: {g: {run: x, gpus: 1}, c: {run: x, cores: 8}}"),
              HasSubstr("--dag-mode=jobs"));
}

TEST_F(NodeChoice, ObeysASiteThatForbidsPins) {
  add_mixed_cluster();
  leeway_.pins = false;
  EXPECT_THAT(choose("", "cores: 3"), ::testing::StartsWith("like a"));
}

TEST_F(NodeChoice, NamesTheLimitThatNoJobCouldMeet) {
  add_mixed_cluster();
  qos_ = "MaxTRESPJ=cpu=4 MaxWallPJ=30";
  EXPECT_THAT(choose("", "cores: 5"), HasSubstr("task 't' needs 5 cores, which is over MaxTRESPerJob=cpu=4"));
  EXPECT_THAT(choose("-t 31", "cores: 1"), HasSubstr("--time is over MaxWall=30 of QOS 'q'"));
  for (const char* flags : {"-c5", "-N3 -c2", "-n5", "--exclusive -C new"})
    EXPECT_THAT(choose(flags, "cores: 1"), HasSubstr("over MaxTRESPerJob=cpu=4")) << flags;
  choose("", "estimate: 1h");
  EXPECT_THAT(choice_.caveats, ::testing::Contains(HasSubstr("can never end under MaxWall=30")));
}

}  // namespace
}  // namespace weft::test
