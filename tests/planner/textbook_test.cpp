// textbook.json holds four worked examples. Tasks and nodes count from 0, and a slot is [node, start, end].

#include <fstream>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "planner/schedulers/cost_table.hpp"
#include "planner/schedulers/critical_paths.hpp"
#include "planner/schedulers/ranks.hpp"
#include "tests/support/parsing.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

/// A byte takes a second, so an edge's cost is its file's size.
std::string yaml_of(const nlohmann::json& example) {
  nlohmann::ordered_json tasks;
  for (const auto& row : example["cost"]) {
    auto& task = tasks[fmt::format("t{}", tasks.size())];
    task["run"] = "x";
    for (std::size_t node = 0; node < row.size(); ++node)
      task["estimate"][fmt::format("p{}", node)] = row[node].get<int>();
  }
  for (const std::vector<int> edge : example["edges"]) {
    const std::string file = fmt::format("$WEFT_LOCAL/{}-{}", edge[0], edge[1]);
    tasks[fmt::format("t{}", edge[0])]["outputs"][file] = edge[2];
    tasks[fmt::format("t{}", edge[1])]["inputs"].push_back(file);
  }
  return "tasks: " + tasks.dump(1);
}

nlohmann::json lists_of(const Paths& paths) {
  nlohmann::json lists;
  for (std::size_t path = 0; path < paths.size(); ++path)
    lists.push_back(std::vector(paths[path].begin(), paths[path].end()));
  return lists;
}

class Textbook : public ::testing::TestWithParam<const char*> {
 protected:
  nlohmann::json example_ =
      nlohmann::json::parse(std::ifstream(WEFT_SOURCE "/tests/planner/textbook.json"))[GetParam()];
  Workflow workflow_ = workflow_from(yaml_of(example_));
  Platform platform_ = platform_from(
      fmt::format("network: {{bandwidth: 1B/s}}\nnodes:\n  p[0-{}]:", example_["cost"][0].size() - 1));
  Costs costs_{workflow_, platform_, CostModel::classic};
};

TEST_P(Textbook, RanksMatch) {
  const PerTask<Seconds> upward = upward_ranks(costs_);
  const CostTable optimistic = CostTable::optimistic(costs_);
  for (const TaskId task : costs_.tasks()) {
    EXPECT_NEAR(upward[task].count(), example_["rank_u"][index_of(task)], 0.001);
    EXPECT_NEAR(optimistic.means()[task].count(), example_["rank_oct"][index_of(task)], 0.001);
  }
}

TEST_P(Textbook, CostTablesMatch) {
  const CostTable optimistic = CostTable::optimistic(costs_);
  const CostTable pessimistic = CostTable::pessimistic(costs_);
  for (const TaskId task : costs_.tasks()) {
    for (const NodeId node : costs_.nodes()) {
      const std::uint32_t kind = costs_.kinds().of(node);
      EXPECT_EQ(optimistic.row(task)[kind].count(), example_["oct"][index_of(task)][index_of(node)]);
      EXPECT_EQ(pessimistic.row(task)[kind].count(), example_["pct"][index_of(task)][index_of(node)]);
    }
  }
}

TEST_P(Textbook, CriticalPathsMatch) {
  EXPECT_EQ(lists_of(critical_paths(costs_)), example_["critical_paths"]);
}

TEST_P(Textbook, ConstrainedCriticalPathsMatch) {
  EXPECT_EQ(lists_of(constrained_critical_paths(costs_)), example_["groups"]);
}

TEST_P(Textbook, MakespansMatch) {
  for (const auto& [algorithm, makespan] : example_["makespan"].items()) {
    EXPECT_EQ(make_plan(costs_, {algorithm}).makespan.count(), makespan) << algorithm;
  }
}

TEST_P(Textbook, SchedulesMatch) {
  for (const char* algorithm : {"heft", "cpop", "lookahead", "peft", "ipeft", "ceft"}) {
    nlohmann::json slots;
    for (const Slot& slot : make_plan(costs_, {algorithm}).schedule) {
      slots.push_back({index_of(slot.node), slot.start.count(), slot.end.count()});
    }
    EXPECT_EQ(slots, example_[algorithm]) << algorithm;
  }
}

INSTANTIATE_TEST_SUITE_P(Examples, Textbook,
                         ::testing::Values("heft2002", "peft2014", "ipeft_report", "dslab_test4"),
                         [](const auto& example) { return std::string(example.param); });

}  // namespace
}  // namespace weft::test
