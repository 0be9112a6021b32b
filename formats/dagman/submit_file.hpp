#pragma once

#include "formats/dagman/macros.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

/// A simple HTCondor submit file: one program, on a shared file system.
class SubmitFile {
 public:
  /// Throws a FileError for what is not supported.
  SubmitFile(std::string_view text, std::string source);

  /// Returns a command for bash and the executable, and sets the step's needs. The node's macros override the
  /// file's.
  std::pair<std::string, std::string> command_for(Macros macros, Step& step) const;
  /// Names the commands that have no effect. It is empty if there are none.
  const std::string& warning() const { return warning_; }

 private:
  std::string source_;
  Variables commands_;
  std::string copies_;
  int queue_line_ = 0;
  std::string warning_;
};

}  // namespace weft::formats
