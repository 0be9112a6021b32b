#pragma once

#include "agent/environment/task_environment.hpp"
#include "agent/task/shared_files.hpp"
#include "runtime/files/dependency_watch.hpp"
#include "runtime/files/output_backup.hpp"

namespace weft::agent {

/// Handles the inputs and outputs of one attempt, on the node that runs it. The steps that may read much can
/// run on another thread, and can be asked whether they will be quick. They throw a std::system_error.
class AttemptFiles {
 public:
  /// All the arguments must outlive it.
  AttemptFiles(const wire::StartTask& order, const TaskEnvironment& environment, SharedFiles& shared);

  /// Finds the files and variables that the commands name. Call this first.
  void read_commands();
  const CommandNames& names() const { return names_; }
  bool are_inputs_quick() const {
    return (!watch_ || watch_->is_quick()) && !FileLists::has_patterns(*order_);
  }
  /// Notes their versions, and lists them for the task.
  void note_inputs();
  const FileLists::Lists& lists() const { return lists_; }

  // These two return a path as it was declared.
  std::optional<std::string> first_missing_input() const;
  std::optional<std::string> first_missing_output() const;

  /// Whether `clear_outputs` and `finish` will be quick.
  bool are_outputs_quick() const;
  /// Moves the old outputs out of the command's way, and makes their folders.
  void clear_outputs();
  /// Keeps the new outputs or restores the old ones, according to the report's outcome, and completes the
  /// report.
  void finish(wire::AttemptReport& report);

  /// Turns each local output that is a symbolic link to another local file into hard links, as that file may
  /// be removed first.
  void detach_local_links() const;

 private:
  std::uint64_t version_of_updates() const;
  void add_local_outputs(files::Observed& observed) const;

  const wire::StartTask* order_;
  const TaskEnvironment* environment_;
  SharedFiles* shared_;
  CommandNames names_;
  std::uint64_t checkpoint_at_start_ = 0;
  FileLists::Lists lists_;
  std::optional<DependencyWatch> watch_;
  /// This is empty until the outputs are cleared.
  std::optional<OutputBackup> backup_;
};

}  // namespace weft::agent
