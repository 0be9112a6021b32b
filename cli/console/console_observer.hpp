#pragma once

#include <optional>

#include "app/observer.hpp"
#include "cli/console/progress_display.hpp"

namespace weft::cli {

/// Prints what the app library tells: a run's summary to standard output, and the rest to standard error.
class ConsoleObserver final : public app::Observer {
 public:
  void on_notice(std::string_view text) override;
  void on_warning(std::string_view text) override;
  void on_progress(const RunStatus& status, Seconds now, std::optional<Attempt> ended) override;
  void on_progress_end() override { display_.reset(); }
  void on_run_ended(const RunStatus& status, const std::string& run_name) override;

 private:
  std::optional<ProgressDisplay> display_;
};

}  // namespace weft::cli
