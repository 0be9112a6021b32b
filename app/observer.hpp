#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "weft/engine/commands.hpp"
#include "weft/status/run_status.hpp"

namespace weft::app {

/// The app library prints nothing. It tells a front end what happens through this interface, and throws an
/// InputError for a mistake of the user's.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// The text is one sentence for the user, with no newline at its end.
  virtual void on_notice(std::string_view text) = 0;
  /// Something looks wrong, but the work goes on.
  virtual void on_warning(std::string_view text) = 0;

  /// This is called regularly while tasks run, and once more for each attempt that has `ended`.
  virtual void on_progress(const RunStatus& status, Seconds now, std::optional<Attempt> ended) = 0;
  /// No more progress will follow, perhaps because of an exception. It must not throw.
  virtual void on_progress_end() = 0;
  /// The run has ended, and `status` is its summary. `run_name` is its folder, as the user would type it.
  virtual void on_run_ended(const RunStatus& status, const std::string& run_name) = 0;
};

}  // namespace weft::app
