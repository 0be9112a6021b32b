#pragma once

#include "agent/task/shared_files.hpp"
#include "agent/task/task_setting.hpp"
#include "runtime/files/dependency_watch.hpp"
#include "runtime/files/output_backup.hpp"

namespace weft {

/// The inputs and outputs of one attempt, on the node that runs it. The steps that may read much say whether
/// they will be quick, and may run on another thread. They throw a std::system_error.
class AttemptFiles {
 public:
  /// All of them must outlive it.
  AttemptFiles(const wire::StartTask& order, const TaskSetting& setting, SharedFiles& shared);

  /// Finds what its commands name. It comes before all the rest.
  void read_commands();
  const CommandNames& names() const { return names_; }
  bool are_inputs_quick() const { return !watch_ || watch_->is_quick(); }
  void note_inputs();

  // These two name a file as it was declared.
  std::optional<std::string> first_missing_input() const;
  std::optional<std::string> first_missing_output() const;

  /// Of the next two steps.
  bool are_outputs_quick() const;
  /// Moves the old ones out of the command's way, and makes their folders.
  void clear_outputs();
  /// By the report's outcome, the new outputs stay or the old ones return. It completes the report.
  void finish(wire::AttemptReport& report);

  /// Turns each local output that is a symbolic link to another local file into hard links, as that file may
  /// be removed first.
  void detach_local_links() const;

 private:
  void add_local_outputs(files::Observed& observed) const;

  const wire::StartTask* order_;
  const TaskSetting* setting_;
  SharedFiles* shared_;
  CommandNames names_;
  std::optional<DependencyWatch> watch_;
  /// Empty until the outputs are cleared.
  std::optional<OutputBackup> backup_;
};

}  // namespace weft
