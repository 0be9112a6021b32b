#include "tests/app/front_end.hpp"

#include <cstdlib>

namespace weft::test {

FrontEnd::FrontEnd() : config_{.weft_program = WEFT_PROGRAM} {
  for (const std::string& entry : os::environment()) {
    if (entry.starts_with("SLURM_")) unsetenv(entry.substr(0, entry.find('=')).c_str());
  }
  setenv("RES_OPTIONS", "attempts:0", 1);
  setenv("XDG_STATE_HOME", (folder_.path() / ".state").c_str(), 1);
  std::filesystem::current_path(folder_.path());
  // With a platform file, a run does not spend time on measuring this machine.
  config_.platform_file = "nodes.yaml";
  os::replace_file(config_.platform_file, "nodes: {n1: {cores: 2}}");
  ::testing::internal::CaptureStdout();
  ::testing::internal::CaptureStderr();
}

FrontEnd::~FrontEnd() {
  const std::string errors = ::testing::internal::GetCapturedStderr();
  const std::string output = ::testing::internal::GetCapturedStdout();
  EXPECT_EQ(output + errors, "");
  std::filesystem::current_path(first_folder_);
}

app::RunResult FrontEnd::run() {
  observer_ = std::make_unique<RecordingObserver>();
  return app::run_workflow("flow.yaml", config_, {}, *observer_);
}

void FrontEnd::write_two_tasks() {
  os::replace_file("flow.yaml", R"(
tasks:
  first: {run: echo hello | tee a.txt, outputs: [a.txt]}
  second: {run: cp a.txt b.txt, inputs: [a.txt], outputs: [b.txt]}
)");
}

}  // namespace weft::test
