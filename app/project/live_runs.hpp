#pragma once

#include <array>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "runtime/store/write_set.hpp"
#include "weft/status/run_status.hpp"

namespace weft::app {

/// The runs that are queued or going: everyone's in one project, and this user's in any. Each is a link to
/// its folder, which says what it writes.
class LiveRuns {
 public:
  /// Says which other runs do not conflict with a run that is about to start.
  struct Allowance {
    /// This is empty if the run has no folder yet.
    os::Path own_run;
    /// The run may follow another one that its --dependency names.
    std::string dependency;
    /// Its job has begun. Runs that are still queued will check for it when they start.
    bool has_begun = false;
  };

  /// The project must outlive it.
  explicit LiveRuns(const Project& project);

  /// Hold this from `require_no_other_writer` to `add`, so that two conflicting runs cannot both start.
  [[nodiscard]] os::Fd lock() const;
  /// Throws RunInUse, which names the other run.
  void require_no_other_writer(const WriteSet& writes, const Allowance& allowance) const;
  void add(const RunFolder& run, const WriteSet& writes) const;
  /// Adds the outputs of a run that has grown. Throws RunInUse.
  void add_writes(const RunFolder& run, const WriteSet& more) const;
  void remove(const RunFolder& run) const;
  /// Looks only at the runs of this project.
  bool has_other_than(const os::Path& own_run) const;

  /// Gives nothing if the run has ended, or if nothing will go on with it.
  static std::optional<RunStatus> status_if_live(const RunFolder& run);

 private:
  /// It removes the links of runs that are gone or have ended.
  static std::vector<RunFolder> runs_in(const os::Path& folder, const os::Path& own_run);

  const Project* project_;
  /// The first is the project's, and the second is the user's.
  std::array<os::Path, 2> folders_;
};

}  // namespace weft::app
