#pragma once

#include "base/os/files.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft::agent {

/// Lets a batch script run as it was when the workflow was read, as sbatch does, and with its macros filled
/// in. The script's own file runs if that has just this text.
class ScriptCopy {
 public:
  /// It makes the copy in `folder`, and throws a std::system_error if it cannot.
  ScriptCopy(const wire::StartTask& order, const os::Path& folder);
  ScriptCopy(const ScriptCopy&) = delete;
  ScriptCopy& operator=(const ScriptCopy&) = delete;
  ~ScriptCopy();

  /// Gives the order with a command that runs the right file.
  wire::StartTask applied_to(wire::StartTask order) const;
  /// If the file has been edited, the attempt's result must not count as one of the new text.
  void correct(wire::AttemptReport& report, const os::Path& workflow_folder) const;

 private:
  os::Path original_;
  bool is_edited_;
  /// This is empty if there is no copy.
  os::Path copy_;
};

}  // namespace weft::agent
