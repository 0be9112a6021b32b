#pragma once

#include <optional>

#include "weft/engine/commands.hpp"
#include "weft/status/run_status.hpp"

namespace weft::cli {

/// Shows a run's progress on standard error: a bar on a terminal, plain lines in a log.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  bool on_terminal() const { return on_terminal_; }
  void update(const RunStatus& status, Seconds now, std::optional<Attempt> ended);
  /// Prints a line in place of the progress bar.
  void tell(const std::string& notice) const;

 private:
  void tell_incidents(const RunStatus& status);
  bool deserves_line(const RunStatus& status, Attempt ended) const;

  bool on_terminal_;
  Seconds last_line_{0};
  std::optional<std::size_t> incidents_told_;
};

}  // namespace weft::cli
