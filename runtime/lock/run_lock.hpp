#pragma once

#include <atomic>
#include <optional>

#include "base/os/files.hpp"
#include "base/os/periodic_thread.hpp"
#include "weft/base/input_error.hpp"
#include "weft/base/units.hpp"

namespace weft {

class RunInUse : public InputError {
 public:
  using InputError::InputError;
};

/// The sole right to write a run's journal and start its tasks.
///
/// Claims are files numbered from 1 in one folder, and whoever creates the next holds the run. A holder locks
/// its file, and touches it every beat. Under the same kernel the lock tells whether it is alive. Other hosts
/// go by the touches, as a shared file system may hide a live host's locks or keep a dead one's.
class RunLock {
 public:
  struct Settings {
    /// Without a touch for this long, the holder is dead and its agents have ended their tasks.
    Seconds timeout{15};
    bool has_remote_agents = false;
  };

  /// Throws RunInUse if a live holder has the run. After a dead one, it waits until no task of that can be
  /// running, and before that calls `on_wait`.
  RunLock(const os::Path& folder, Settings settings, const std::function<void()>& on_wait = [] {});
  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  /// The holder's agents must be gone by now.
  ~RunLock();

  const os::Path& path() const { return path_; }
  /// The holder before did not let go, and so may still have the journal open.
  bool follows_crash() const { return follows_crash_; }
  /// Throws if another has taken this holder for dead.
  void confirm();

  /// Whether a holder seems alive, at a glance.
  static bool is_held(const os::Path& folder);
  /// For an agent on the holder's host: while this is open, the next holder waits.
  static os::Fd share(const os::Path& run_lock);

 private:
  void touch();

  Settings settings_;
  os::Path path_;
  os::Path next_path_;
  os::Fd file_;
  bool follows_crash_ = false;
  std::atomic<Seconds> touched_{};
  std::atomic<bool> is_superseded_ = false;
  std::optional<os::PeriodicThread> pulse_;
};

}  // namespace weft
