// Public files, from the folder that WEFT_CORPUS names.

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "tests/support/parsing.hpp"
#include "weft/formats/formats.hpp"
#include "weft/formats/yaml_writer.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {
namespace {

class Corpus : public ::testing::Test {
 protected:
  void SetUp() override {
    if (folder_.empty()) GTEST_SKIP() << "WEFT_CORPUS is not set";
  }

  /// The heading is left out.
  std::vector<std::vector<std::string>> rows_of(const std::string& table) const {
    std::vector<std::vector<std::string>> rows;
    for (const std::string& line : split(read_input(folder_ / table), '\n'))
      rows.push_back(split(line, '\t'));
    return {rows.begin() + 1, rows.end()};
  }

  std::filesystem::path folder_ = environment_variable("WEFT_CORPUS").value_or("");
};

double classic_heft(const Workflow& workflow, const Platform& platform) {
  return make_plan(Costs(workflow, platform, CostModel::classic), {"heft"}).makespan.count();
}

TEST_F(Corpus, EveryWorkflowSurvivesConversion) {
  const Platform platform = read_platform(folder_ / "plan-quality/slow-links.yaml");
  int files = 0;
  for (const auto& row : rows_of("counts.tsv")) {
    SCOPED_TRACE(row[0]);

    ++files;
    if (row[0].starts_with("invalid/")) {
      EXPECT_THAT(error_from([&] { read_workflow(folder_ / row[0]); }),
                  ::testing::HasSubstr("dependency cycle"));
      continue;
    }
    const Workflow workflow = read_workflow(folder_ / row[0]);
    EXPECT_EQ(workflow.tasks.size(), std::stoul(row[1]));
    const bool is_dagman = row[0].starts_with("dagman/");
    EXPECT_EQ(workflow.graph.dependency_count(), std::stoul(row[2]) + (is_dagman ? 0 : std::stoul(row[15])));
    if (is_dagman) continue;
    EXPECT_EQ(classic_heft(workflow_from(to_yaml(workflow)), platform), classic_heft(workflow, platform));
  }
  EXPECT_GT(files, 50);
}

TEST_F(Corpus, PlanLengthsMatchTheReference) {
  const auto rows = rows_of("plan-quality/reference.tsv");
  EXPECT_EQ(rows.size(), 60);
  for (const auto& row : rows) {
    const Workflow workflow = read_workflow(folder_ / row[0]);
    const Platform platform = read_platform(folder_ / "plan-quality" / row[1]);
    const Plan plan = make_plan(Costs(workflow, platform, CostModel::classic), {"heft"});
    EXPECT_NEAR(plan.makespan.count() / std::stod(row[3]), 1, 1e-4) << row[0] << " " << row[1];
    EXPECT_NEAR(plan.lower_bound.count() / std::stod(row[5]), 1, 1e-4) << row[0] << " " << row[1];
  }
}

TEST_F(Corpus, EveryPlatformSurvivesConversion) {
  const Workflow workflow = read_workflow(folder_ / "dax/Montage_50.xml");
  for (const auto& entry : std::filesystem::directory_iterator(folder_ / "platforms")) {
    const Platform platform = read_platform(entry.path());
    EXPECT_NEAR(classic_heft(workflow, platform_from(to_yaml(platform))) / classic_heft(workflow, platform),
                1, 1e-9)
        << entry;
  }
  EXPECT_EQ(read_platform(folder_ / "platforms/g5k.xml").nodes.size(), 1528);
}

}  // namespace
}  // namespace weft::test
