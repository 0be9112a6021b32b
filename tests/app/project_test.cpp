#include "app/project/accept.hpp"
#include "app/project/clean.hpp"
#include "tests/app/front_end.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A project whose two tasks have run.
class AppProject : public FrontEnd {
 protected:
  void SetUp() override {
    write_two_tasks();
    ASSERT_EQ(run().ending, app::RunResult::Ending::succeeded);
  }

  static void drop_second_task() {
    os::replace_file("flow.yaml", "tasks: {first: {run: echo hello | tee a.txt, outputs: [a.txt]}}");
  }

  std::vector<std::string> move_stale(const app::CleanConfig& config) {
    std::vector<std::string> paths;
    app::move_stale_files(config, [&](const std::string& path) { paths.push_back(path); }, observer());
    return paths;
  }

  app::RemovedFiles remove_kept() {
    return app::remove_kept_files({}, [](const std::string&) {}, observer());
  }

  std::size_t accept(const std::string& path) {
    observer().notices.clear();
    return app::accept_outputs(std::filesystem::current_path(), {path}, observer());
  }
};

TEST_F(AppProject, CleanMovesTheOutputOfADroppedTask) {
  drop_second_task();
  EXPECT_THAT(move_stale({}), ElementsAre("b.txt"));
  EXPECT_FALSE(std::filesystem::exists("b.txt"));
  EXPECT_TRUE(std::filesystem::exists("a.txt"));
}

TEST_F(AppProject, ADryRunOfCleanMovesNothing) {
  drop_second_task();
  EXPECT_THAT(move_stale({.is_dry_run = true}), ElementsAre("b.txt"));
  EXPECT_TRUE(std::filesystem::exists("b.txt"));
}

TEST_F(AppProject, CleanRemovesTheKeptFiles) {
  drop_second_task();
  move_stale({});
  EXPECT_EQ(remove_kept().size, Bytes{6});
  EXPECT_EQ(remove_kept().count, 0);
}

TEST_F(AppProject, AnAcceptedOutputIsNeverStale) {
  EXPECT_EQ(accept("b.txt"), 1);
  drop_second_task();
  EXPECT_THAT(move_stale({}), ElementsAre());
}

TEST_F(AppProject, AcceptTellsOfAFileThatNoTaskMade) {
  EXPECT_EQ(accept("flow.yaml"), 0);
  EXPECT_THAT(observer().notices, ElementsAre(HasSubstr("'flow.yaml' is your own already")));
}

}  // namespace
}  // namespace weft::test
