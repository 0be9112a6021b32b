#include <gmock/gmock.h>

#include "weft/cluster/allocation.hpp"
#include "weft/cluster/node_choice.hpp"
#include "weft/model/hostlist.hpp"
#include "weft/model/text.hpp"
#include "weft/testing/parsing.hpp"

namespace weft::test {
namespace {

using ::testing::HasSubstr;

sbatch::CommandLine line_of(std::string_view words) { return sbatch::CommandLine(split(words, ' ')); }

TEST(SbatchFlags, AreReadAsGetoptReadsThem) {
  const sbatch::CommandLine line =
      line_of("-WN2 -p short --pars --exclusive --time=5 --dag-alg heft --dag f.yaml -N 3");
  EXPECT_EQ(line.find("nodes"), "3");
  EXPECT_EQ(line.find("partition"), "short");
  EXPECT_EQ(line.find("dag-algorithm"), "heft");
  EXPECT_EQ(line.find("time"), "5");
  EXPECT_TRUE(line.find("wait") && line.find("parsable") && line.find("dag") && !line.script);
}

TEST(SbatchFlags, DagCountsOnlyWhereSbatchWouldSeeIt) {
  for (const char* words :
       {"job.sh --dag f", "--parsable job.sh --dag f", "-J --dag job.sh", "--wrap --dag", "-- --dag f"}) {
    EXPECT_FALSE(line_of(words).find("dag")) << words;
  }
  EXPECT_EQ(line_of("--another-plugins-switch --dag f").find("dag"), "f");
}

TEST(SbatchFlags, TimeLimitsComeInSlurmsForms) {
  const std::vector<std::pair<const char*, double>> cases{
      {"90", 5400}, {"1:30", 90}, {"1:00:30", 3630}, {"1-2", 93600}};
  for (const auto& [text, seconds] : cases)
    EXPECT_EQ(slurm::parse_time_limit(text), Seconds(seconds)) << text;
  for (const char* none : {"", "0", "UNLIMITED", "infinite", "-1"})
    EXPECT_FALSE(slurm::parse_time_limit(none)) << none;
}

TEST(SbatchFlags, CpusPerNodeExpand) {
  EXPECT_THAT(slurm::parse_cpus_per_node("4(x2),1"), ::testing::ElementsAre(4, 4, 1));
}

std::string nodes_for(std::string_view flags, const std::string& task_keys,
                      const std::string& limits = "MaxNodes=3") {
  const std::vector<slurm::NodeRecord> records = slurm::parse_node_records(
      "a1|main|8|8000|new,ib|alloc\na2|main|8|8000|new,ib|idle\na3|main|8|8000|new|drain\n"
      "b1|main|2|64000|old,ib|idle~\nb2|main|2|4000|old|idle\nb2|other|2|4000|old|idle\n");
  const Workflow workflow = workflow_from("tasks: {t: {run: x, estimate: 10, " + task_keys + "}}");
  const slurm::Request request(line_of(flags));
  std::vector<std::string> names;
  const std::string error = error_from([&] {
    slurm::Candidates candidates(records, slurm::Partition::parse("PartitionName=main " + limits), request);
    // The busy a1 measured a little faster than its idle twin.
    if (const auto twin = candidates.platform.find("a1")) candidates.platform.nodes[*twin].speed = 1.02;
    for (const Node& node : choose_nodes(workflow, candidates, request, {.evaluations = 100}).platform.nodes)
      names.push_back(node.name);
  });
  return names.empty() ? error : compress_hostlist(names);
}

TEST(NodeChoice, TakesOnlyTheNodesThatThePlanUses) {
  EXPECT_EQ(nodes_for("", "cores: 1"), "a2");
  EXPECT_EQ(nodes_for("", "foreach: {i: 1..16}"), "a[1-2]");
  EXPECT_EQ(nodes_for("", "foreach: {i: 1..1000}"), "a[1-2],b2");
  EXPECT_EQ(nodes_for("-N1", "memory: 32G"), "b1");
}

TEST(NodeChoice, FollowsTheUsersFlags) {
  const std::string wide = "foreach: {i: 1..1000}";
  EXPECT_EQ(nodes_for("-N2", "cores: 1"), "a[1-2]");
  EXPECT_EQ(nodes_for("-x a[1-2]", wide), "b[1-2]");
  EXPECT_EQ(nodes_for("-C old&ib", wide), "b1");
  EXPECT_EQ(nodes_for("-w b1,a1", "cores: 1"), "a1,b1");
  EXPECT_EQ(nodes_for("-c4", wide), "a[1-2]");
  EXPECT_EQ(nodes_for("--mem=16GB", wide), "b1");
}

TEST(NodeChoice, AsksForWholeNodesOnlyWhereTheUserAndThePartitionAllow) {
  const auto flags_for = [](std::string_view flags, const std::string& limits) {
    const auto records = slurm::parse_node_records("n|p|8|8000|(null)|idle");
    return slurm::Candidates(records, slurm::Partition::parse("PartitionName=p " + limits),
                             slurm::Request(line_of(flags)))
        .size_flags;
  };
  using ::testing::ElementsAre;
  EXPECT_THAT(flags_for("", "MaxMemPerNode=UNLIMITED"), ElementsAre("--exclusive", "--mem=0M"));
  EXPECT_THAT(flags_for("", "MaxCPUsPerNode=2 MaxMemPerNode=1000"),
              ElementsAre("--cpus-per-task=2", "--mem=1000M"));
  EXPECT_THAT(flags_for("--mem-per-gpu=1G", ""), ElementsAre("--exclusive"));
  for (const char* sized : {"-n4", "-c2", "-s"}) EXPECT_THAT(flags_for(sized, ""), ElementsAre()) << sized;
  EXPECT_EQ(nodes_for("", "cores: 1", "MinNodes=2"), "a[1-2]");
}

TEST(NodeChoice, SaysWhyARequestCannotBeMet) {
  EXPECT_THAT(nodes_for("-c16", "cores: 1"), HasSubstr("has less than the 16 cores"));
  EXPECT_THAT(nodes_for("-c2", "memory: 1G", "DefMemPerCPU=100"),
              HasSubstr("with 2 cores and 200M of memory"));
  EXPECT_THAT(nodes_for("-N4", "cores: 1"), HasSubstr("more than the 3 nodes"));
  EXPECT_THAT(nodes_for("-C old", "cores: 4"), HasSubstr("needs 4 cores"));
  EXPECT_THAT(nodes_for("-C arm", "cores: 1"), HasSubstr("does not meet --constraint"));
}

}  // namespace
}  // namespace weft::test
