#pragma once

#include <string>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/os/process.hpp"

namespace weft::test {

using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// What every test's script may call.
inline constexpr std::string_view kShellFunctions = R"(
await() { local end=$((SECONDS + 75)); while ((SECONDS < end)); do if eval "$*"; then return; fi; sleep 0.05; done; echo "never: $*" >&2; return 1; }
gone() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
)";

/// Finds a task in what `weft status --json` printed.
Json task_in(const Json& run, const std::string& name);

/// Runs shell commands in an empty folder, with weft on the PATH and no history or settings.
class Sandbox : public ::testing::Test {
 protected:
  Sandbox();
  /// Fails the test if a sanitizer reported on any process. A run survives an agent's crash, so the test
  /// might not notice otherwise.
  ~Sandbox() override;

  /// Runs bash in the folder. `await COMMAND` repeats a command until it succeeds, for 75 s at most, and
  /// `gone PID` says that a process has ended.
  os::Captured sh(const std::string& script) const;
  /// Returns what the script prints, without the last newline. The test fails if the script does.
  std::string out(const std::string& script) const;
  Json json(const std::string& script) const { return Json::parse(out(script)); }
  /// Runs the script `change` and resumes flow.yaml. Returns the lines that the tasks add to `ran`, sorted.
  /// The file `said` gets weft's standard error.
  std::string rerun_after(const std::string& change) const {
    return out(
        ": > ran; " + change +
        "; weft run flow.yaml --resume > summary 2> said || { cat said summary; false; }; sort ran | xargs");
  }
  Json status() const { return json("weft status --json"); }
  Json task(const std::string& name) const { return task_in(status(), name); }

  void write(const std::string& name, std::string_view text) const;
  std::string read(const std::string& name) const { return os::read_file(folder_.path() / name); }
  bool exists(const std::string& name) const { return std::filesystem::exists(folder_.path() / name); }

  /// Writes flow.yaml, whose task starts processes that ignore SIGTERM or leave its session, notes them all
  /// in `pids`, touches `started` and waits. A second task comes after it.
  void write_stubborn_workflow() const;

 private:
  os::PrivateFolder folder_;
  std::vector<std::string> environment_;
};

}  // namespace weft::test
