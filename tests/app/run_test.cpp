#include "app/status/run_history.hpp"
#include "app/status/run_lookup.hpp"
#include "app/status/task_logs.hpp"
#include "tests/app/front_end.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Ending = app::RunResult::Ending;
using AppRun = FrontEnd;

TEST_F(AppRun, MakesTheOutputs) {
  write_two_tasks();
  EXPECT_EQ(run().ending, Ending::succeeded);
  EXPECT_EQ(os::read_file("b.txt"), "hello\n");
}

TEST_F(AppRun, TellsTheObserverItsProgress) {
  write_two_tasks();
  run();
  EXPECT_THAT(observer().notices, Contains(HasSubstr("flow: 2 tasks on 1 node of this machine")));
  EXPECT_THAT(observer().ended_tasks, ElementsAre("first", "second"));
  EXPECT_FALSE(observer().is_in_progress);
  EXPECT_THAT(observer().end_states, ElementsAre(RunState::succeeded));
}

TEST_F(AppRun, GivesTheFolderOfARunThatFailed) {
  os::replace_file("flow.yaml", "tasks: {broken: {run: exit 3}}");
  config_.run_dir = "kept";
  const app::RunResult result = run();
  EXPECT_EQ(result.ending, Ending::failed);
  const RunFolder folder = result.folder.value_or(RunFolder("none"));
  EXPECT_EQ(folder.path().filename(), "kept");
  EXPECT_EQ(app::current_status(folder).state, RunState::failed);
}

TEST_F(AppRun, AResumeWithNothingToDoStartsNoRun) {
  write_two_tasks();
  run();
  config_.resume = app::Resume::yes;
  EXPECT_EQ(run().ending, Ending::up_to_date);
  EXPECT_THAT(observer().notices, Contains("all is up to date, so there is nothing to do"));
  EXPECT_EQ(app::list_runs({}, observer()).size(), 1);
}

TEST_F(AppRun, AResumeRunsOnlyWhatIsMissing) {
  write_two_tasks();
  run();
  std::filesystem::remove("b.txt");
  config_.resume = app::Resume::yes;
  EXPECT_EQ(run().ending, Ending::succeeded);
  EXPECT_THAT(observer().ended_tasks, ElementsAre("second"));
}

TEST_F(AppRun, IsRefusedIfAnInputIsMissing) {
  os::replace_file("flow.yaml", "tasks: {reader: {run: cat data.txt, inputs: [data.txt]}}");
  EXPECT_THAT(error_from([&] { run(); }), HasSubstr("data.txt"));
  EXPECT_THAT(app::list_runs({}, observer()), ElementsAre());
}

TEST_F(AppRun, IsRefusedIfNoPlanMeetsTheDeadline) {
  os::replace_file("flow.yaml", "tasks: {slow: {run: touch ran, estimate: 1h}}");
  config_.objectives.deadline = app::LimitChange<Seconds>::set_to(Seconds{60});
  EXPECT_THAT(error_from([&] { run(); }), HasSubstr("no plan"));
  EXPECT_FALSE(std::filesystem::exists("ran"));
}

TEST_F(AppRun, KeepsWhatATaskPrinted) {
  write_two_tasks();
  run();
  std::string log;
  app::read_task_logs(
      app::find_run(""), {.task = "first"},
      {[&](const std::string& task) { log += task + ": "; }, [&](std::string_view part) { log += part; }},
      observer());
  EXPECT_EQ(log, "first: hello\n");
}

}  // namespace
}  // namespace weft::test
