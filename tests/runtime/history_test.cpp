#include "runtime/store/history.hpp"

#include <gmock/gmock.h>

#include "base/os/state_folder.hpp"

namespace weft::test {
namespace {

class StoredHistory : public testing::Test {
 protected:
  StoredHistory() { setenv("XDG_STATE_HOME", home_.path().c_str(), 1); }

  static PastRun run_of(double seconds) {
    PastRun run;
    run.nodes.add({"cpu", 2, 0.5});
    run.samples[7].push_back({.wall = Seconds(seconds), .output_sizes = {{42}}});
    return run;
  }
  static std::vector<double> times_in(const History& history) {
    std::vector<double> times;
    for (const PastRun& run : history.recent_runs()) times.push_back(run.samples.at(7)[0].wall.count());
    return times;
  }
  static std::vector<os::Path> files() {
    std::vector<os::Path> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(state_folder())) {
      if (entry.is_regular_file()) found.push_back(entry.path());
    }
    std::ranges::sort(found);
    return found;
  }

  os::PrivateFolder home_{std::filesystem::temp_directory_path()};
};

TEST_F(StoredHistory, AWorkflowPrefersTheRunsOfItsOwnFolder) {
  History("flow", "/a").add(run_of(1));
  History("flow", "/b").add(run_of(2));
  EXPECT_EQ(times_in(History("flow", "/a")), std::vector{1.0});
  EXPECT_EQ(times_in(History("flow", "/c")), (std::vector{2.0, 1.0}));
  EXPECT_THAT(times_in(History("other", "/a")), testing::IsEmpty());
  EXPECT_EQ(History("flow", "/a").recent_runs()[0].samples.at(7)[0].output_sizes[0].count, 42);
}

TEST_F(StoredHistory, AFileThatIsCutOrChangedAnywhereIsIgnored) {
  const History history("flow", "/a");
  history.add(run_of(1));
  history.add(run_of(2));
  const os::Path newest = files().back();
  const std::string whole = os::read_file(newest);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    for (const std::string& damaged : {whole.substr(0, at), changed}) {
      os::replace_file(newest, damaged);
      ASSERT_EQ(times_in(history), std::vector{1.0}) << at;
    }
  }
}

TEST_F(StoredHistory, ItStaysBounded) {
  for (int run = 1; run <= 40; ++run) History("flow", "/a").add(run_of(run));
  EXPECT_EQ(files().size(), 30);
  EXPECT_EQ(times_in(History("flow", "/a")).front(), 40);
  for (int workflow = 0; workflow < 110; ++workflow) History(std::to_string(workflow), "/a").add(run_of(1));
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(state_folder() / "history")), 100);
}

}  // namespace
}  // namespace weft::test
