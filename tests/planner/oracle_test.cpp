#include <random>

#include <gtest/gtest.h>

#include "planner/schedulers/placement/timeline.hpp"
#include "planner/schedulers/schedulers.hpp"
#include "tests/oracle/layered_graph.hpp"
#include "tests/oracle/plain_schedulers.hpp"
#include "tests/planner/problem_spec.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

std::string difference_from_oracle(const std::string& workflow_yaml, const std::string& platform_yaml) {
  const Workflow workflow = workflow_from(workflow_yaml);
  const Platform platform = platform_from(platform_yaml);
  const Costs costs(workflow, platform, CostModel::classic);
  const plain::Problem problem(costs);
  const auto is_same = [](const Slot& ours, const plain::Slot& theirs) {
    return index_of(ours.node) == static_cast<std::uint32_t>(theirs.node) &&
           ours.start.count() == theirs.start;
  };
  if (!std::ranges::equal(schedule_heft(costs), plain::heft(problem).slots(), is_same)) return "heft differs";
  return std::ranges::equal(schedule_peft(costs), plain::peft(problem).slots(), is_same) ? ""
                                                                                         : "peft differs";
}

TEST(Oracle, TheTunedSchedulersMatchThePlainOnesDespiteTiesOrZeroCosts) {
  for_random_problems([](ProblemSpec problem) {
    for (ProblemSpec::Job& job : problem.jobs) job = {.work = job.work, .inputs = job.inputs};
    for (ProblemSpec::Machine& machine : problem.machines) machine = {.speed = machine.speed};
    problem.first_link_bandwidth = problem.bandwidth = 2;
    return difference_from_oracle(problem.workflow_yaml(), problem.platform_yaml());
  });
}

TEST(Oracle, TheTunedSchedulersMatchThePlainOnesOnGraphsWithManyGaps) {
  for (const double variation : {0.0, 0.6}) {
    for (const int width : {3, 40}) {
      const plain::LayeredGraph graph{
          .tasks = 1500, .width = width, .nodes = 16, .variation = variation, .transfer_ratio = 3};
      EXPECT_EQ(difference_from_oracle(graph.workflow_yaml(), graph.platform_yaml()), "")
          << variation << " " << width;
    }
  }
}

TEST(Oracle, ATimelineFindsTheFirstSecondWithRoomWhateverTheNeeds) {
  for (const int memory_sizes : {1, 4, 60}) {
    std::mt19937 random(memory_sizes);
    const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
    ProblemSpec problem{.machines = {{.cores = 6, .memory = 100, .gpus = 2}}};
    for (int job = 0; job < 1500; ++job) {
      problem.jobs.push_back(
          {.work = up_to(9), .cores = up_to(3), .memory = 60 / up_to(memory_sizes), .gpus = up_to(2) - 1});
    }
    const Workflow workflow = workflow_from(problem.workflow_yaml());
    const Platform platform = platform_from(problem.platform_yaml());
    const Costs costs(workflow, platform, CostModel::classic);
    const Shapes shapes(costs);
    const Resources capacity = platform.nodes[NodeId{0}].capacity;
    Timeline timeline(capacity, shapes);
    std::vector<Resources> free_by_second(20'000, capacity);
    for (const TaskId task : costs.tasks()) {
      const int ready = up_to(4000);
      const int length = problem.jobs[index_of(task)].work;
      const auto room = std::ranges::search_n(free_by_second.begin() + ready, free_by_second.end(), length,
                                              costs.needs(task), &Resources::covers);
      for (Resources& free : room) free -= costs.needs(task);
      const Demand& demand = shapes.demand(costs.need_of(task));
      const Seconds start = timeline.earliest_start(Seconds(ready), Seconds(length), demand);
      ASSERT_EQ(start.count(), room.begin() - free_by_second.begin()) << memory_sizes;
      timeline.reserve(start, start + Seconds(length), demand);
    }
  }
}

}  // namespace
}  // namespace weft::test
