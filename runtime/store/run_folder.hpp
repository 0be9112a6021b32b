#pragma once

#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "base/safe_name.hpp"

namespace weft {

/// The folder in which one run keeps its journal, logs and other files.
class RunFolder {
 public:
  explicit RunFolder(const os::Path& path)
      : path_(std::filesystem::weakly_canonical(std::filesystem::absolute(path))) {}

  /// Makes `chosen`, or if that is empty a new folder under weft-runs/, and saves the workflow's text in it.
  static RunFolder create(const os::Path& chosen, const std::string& workflow_name,
                          std::string_view workflow_text);
  /// Throws an InputError if making a run in this folder would overwrite anything.
  void require_unused() const;
  /// Undoes `create`, for a job that Slurm refused.
  void discard() const;

  bool holds_run() const;
  const os::Path& path() const { return path_; }
  /// Gives the path for messages, relative to the current folder if it is inside that.
  std::string display_name() const;

  os::Path journal() const { return path_ / "journal"; }
  os::Path workflow() const { return path_ / "workflow.yaml"; }
  os::Path settings() const { return path_ / "workflow.settings"; }
  os::Path platform() const { return path_ / "platform.yaml"; }
  os::Path report() const { return path_ / "report.html"; }
  os::Path logs() const { return path_ / "logs"; }
  os::Path output() const { return path_ / "output"; }
  /// A crash can leave half a chunk at the end of a log, so each later coordinator has its own folder.
  os::Path output(int epoch) const { return epoch <= 1 ? output() : output() / std::to_string(epoch); }
  /// It holds the node-local files that a later job will read.
  os::Path saved() const { return path_ / "saved"; }
  /// It holds the requests and results of tasks that are Slurm jobs of their own.
  os::Path jobs() const { return path_ / "jobs"; }
  /// It holds what the owner asks of the live run.
  os::Path requests() const { return path_ / "task-requests"; }
  os::Path tools() const { return path_ / "tools"; }
  /// These hold the jobs that drivers have submitted, and the commands with which they do that.
  os::Path captured() const { return path_ / "captured"; }
  os::Path commands() const { return path_ / "captured-commands"; }
  /// It says how those jobs' files were when the run last started or stopped.
  os::Path captured_files() const { return path_ / "captured-files"; }
  /// While the run is queued or going, `writes` lists the files that it will write. `submitting` exists until
  /// Slurm has accepted its job.
  os::Path writes() const { return path_ / "writes"; }
  os::Path submitting() const { return path_ / "submitting"; }
  /// Lists all that weft makes in the folder, which may hold the user's files too.
  std::vector<os::Path> own_paths() const;
  os::Path locks() const { return path_ / "claims"; }

 private:
  os::Path path_;
};

inline constexpr std::string_view kRunsFolder = "weft-runs";

}  // namespace weft
