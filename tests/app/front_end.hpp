#pragma once

#include <gmock/gmock.h>

#include "app/run/run_workflow.hpp"
#include "tests/app/recording_observer.hpp"

namespace weft::test {

/// Calls the app library in an empty folder, as a front end other than the weft program would. A test fails
/// if anything is printed.
class FrontEnd : public ::testing::Test {
 protected:
  FrontEnd();
  ~FrontEnd() override;

  /// Runs flow.yaml with `config_`. `observer()` then holds what this one run told.
  app::RunResult run();
  /// Writes flow.yaml, in which `first` writes a.txt and `second` copies that to b.txt.
  static void write_two_tasks();

  RecordingObserver& observer() { return *observer_; }

  app::RunConfig config_;

 private:
  std::unique_ptr<RecordingObserver> observer_ = std::make_unique<RecordingObserver>();
  os::Path first_folder_ = std::filesystem::current_path();
  os::PrivateFolder folder_{std::filesystem::temp_directory_path()};
};

}  // namespace weft::test
