#pragma once

#include "formats/dagman/macros.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// A simple HTCondor submit file: one program, on a shared file system.
class SubmitFile {
 public:
  /// Throws a FileError for what is not supported.
  SubmitFile(std::string_view text, std::string source);

  /// For bash, with a node's own macros over the file's. It sets the step's needs.
  /// It also gives the executable.
  std::pair<std::string, std::string> command_for(Macros macros, Step& step) const;
  /// Of the commands that have no effect; empty if there are none.
  const std::string& warning() const { return warning_; }

 private:
  std::string source_;
  Variables commands_;
  std::string copies_;
  int queue_line_ = 0;
  std::string warning_;
};

}  // namespace weft
