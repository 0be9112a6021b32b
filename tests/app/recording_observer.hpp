#pragma once

#include <vector>

#include "app/observer.hpp"

namespace weft::test {

struct RecordingObserver final : app::Observer {
  void on_notice(std::string_view text) override { notices.emplace_back(text); }
  void on_warning(std::string_view text) override { warnings.emplace_back(text); }

  void on_progress(const RunStatus& status, Seconds /*now*/, std::optional<Attempt> ended) override {
    is_in_progress = true;
    if (ended) ended_tasks.push_back(status.tasks[ended->task].name);
  }

  void on_progress_end() override { is_in_progress = false; }
  void on_run_ended(const RunStatus& status, const std::string& /*run_name*/) override {
    end_states.push_back(status.state);
  }

  std::vector<std::string> notices;
  std::vector<std::string> warnings;
  std::vector<std::string> ended_tasks;
  std::vector<RunState> end_states;
  bool is_in_progress = false;
};

}  // namespace weft::test
