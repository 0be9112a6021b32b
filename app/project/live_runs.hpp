#pragma once

#include <array>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "runtime/store/write_set.hpp"
#include "weft/status/run_status.hpp"

namespace weft::cli {

/// The runs that are queued or going: everyone's in one project, and this user's in any. Each is a link to
/// its folder, which says what it writes.
class LiveRuns {
 public:
  /// What a run that is about to start may go beside.
  struct Allowance {
    /// Its own folder, if it has one.
    os::Path own_run;
    /// Its --dependency. It may follow a run that this names.
    std::string dependency;
    /// Its job has begun, so those that still wait will meet it when theirs do.
    bool has_begun = false;
  };

  /// The project must outlive it.
  explicit LiveRuns(const Project& project);

  /// Hold this from `require_no_other_writer` to `add`, so that only one of two runs that start together
  /// does.
  [[nodiscard]] os::Fd lock() const;
  /// Throws RunInUse, which names the other run.
  void require_no_other_writer(const WriteSet& writes, const Allowance& allowance) const;
  void add(const RunFolder& run, const WriteSet& writes) const;
  /// For a run that has grown. Throws RunInUse.
  void add_writes(const RunFolder& run, const WriteSet& more) const;
  void remove(const RunFolder& run) const;
  /// In the project.
  bool has_other_than(const os::Path& own_run) const;

  /// Empty if the run has ended, or if nothing will go on with it.
  static std::optional<RunStatus> status_if_live(const RunFolder& run);

 private:
  /// It removes the links of runs that are gone or have ended.
  static std::vector<RunFolder> runs_in(const os::Path& folder, const os::Path& own_run);

  const Project* project_;
  /// The project's, and the user's.
  std::array<os::Path, 2> folders_;
};

}  // namespace weft::cli
