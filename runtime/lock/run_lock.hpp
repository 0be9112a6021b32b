#pragma once

#include <atomic>
#include <optional>

#include "base/os/files.hpp"
#include "base/os/periodic_thread.hpp"
#include "weft/base/input_error.hpp"
#include "weft/base/units.hpp"

namespace weft {

/// Thrown if another live process has the run's lock.
class RunInUse : public InputError {
 public:
  using InputError::InputError;
};

/// Gives one process the right to write a run's journal and start its tasks.
///
/// Lock files are numbered from 1 in one folder, and the process that creates the next one holds the run. It
/// locks that file and touches it regularly. On the same host, the file lock tells whether the holder is
/// alive. Other hosts go by the touches, because a shared file system may hide a live host's locks or keep a
/// dead host's.
class RunLock {
 public:
  struct Settings {
    /// If the lock file is not touched for this long, the holder is dead and its agents have ended their
    /// tasks, except those with patience.
    Seconds timeout{15};
    bool has_remote_agents = false;
    /// The agents of a dead holder are not waited for, as this holder takes them over.
    bool takes_agents_over = false;
  };

  /// Throws RunInUse if a live process holds the lock. If a dead one does, it waits until none of that
  /// process's tasks can be running. It calls `on_wait` if the wait is long enough to tell the user.
  RunLock(const os::Path& folder, Settings settings, const std::function<void()>& on_wait = [] {});
  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  /// The holder's agents must have exited before this is called.
  ~RunLock();

  const os::Path& path() const { return path_; }
  /// Whether the previous holder never released the lock, and so may still have the journal open.
  bool follows_crash() const { return follows_crash_; }
  /// Waits until no attempt of an earlier holder can be running, if none had more patience than this.
  void wait_out(Seconds patience, const std::function<void()>& on_wait) const;
  /// Throws if another process has taken this holder for dead and taken over the run.
  void confirm();

  /// Whether a holder seems to be alive. It does not wait to make sure.
  static bool is_held(const os::Path& folder);
  /// An agent on the holder's host calls this. While the descriptor is open, the next holder waits.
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
  std::optional<os::PeriodicThread> heartbeat_;
};

}  // namespace weft
