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

/// A user in an empty folder, with weft on the PATH and nothing remembered.
class Sandbox : public ::testing::Test {
 protected:
  Sandbox();
  /// Fails the test if a sanitizer had anything to say of any process, as a run outlives an agent's crash.
  ~Sandbox() override;

  /// Runs bash there. `await COMMAND` repeats a command until it succeeds, for 75 s at most, and
  /// `gone PID` says that a process has ended.
  os::Captured sh(const std::string& script) const;
  /// What the script prints, less the last newline. The test fails if the script does.
  std::string out(const std::string& script) const;
  Json json(const std::string& script) const { return Json::parse(out(script)); }
  /// The lines that tasks add to `ran`, sorted, when flow.yaml is resumed after this was done. What weft says
  /// goes to `said`.
  std::string rerun_after(const std::string& change) const {
    return out(
        ": > ran; " + change +
        "; weft run flow.yaml --resume > summary 2> said || { cat said summary; false; }; sort ran | xargs");
  }
  Json status() const { return json("weft status --json"); }
  Json task(const std::string& name) const;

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
