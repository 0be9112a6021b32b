#include "app/planning/simulation.hpp"
#include "app/workflow/check.hpp"
#include "tests/app/front_end.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class AppPlanning : public FrontEnd {
 protected:
  app::PlanningProblem one_long_task() {
    os::replace_file("flow.yaml", "tasks: {long: {run: x, estimate: 100s}}");
    return app::PlanningProblem::load("flow.yaml", {.platform_file = config_.platform_file},
                                      app::Clouds::refuse, observer());
  }
};

TEST_F(AppPlanning, PredictsTheMakespan) { EXPECT_NEAR(one_long_task().solve().makespan.count(), 100, 1); }

TEST_F(AppPlanning, SimulatesASlowNode) {
  EXPECT_NEAR(simulate_run(one_long_task(), {.slow_nodes = {{"n1", 0.5}}}).run.makespan.count(), 200, 2);
}

TEST_F(AppPlanning, RefusesAFaultOnAnUnknownNode) {
  EXPECT_THAT(error_from([&] { simulate_run(one_long_task(), {.lost_nodes = {{"n9"}}}); }),
              HasSubstr("unknown node 'n9'"));
}

TEST_F(AppPlanning, ACheckOnlyWarnsOfAMissingInput) {
  os::replace_file("flow.yaml", "tasks: {reader: {run: cat data.txt, inputs: [data.txt]}}");
  EXPECT_EQ(app::check_workflow("flow.yaml", {}, observer()).tasks.size(), 1);
  EXPECT_THAT(observer().warnings, ElementsAre(HasSubstr("data.txt")));
}

}  // namespace
}  // namespace weft::test
