#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

namespace weft::os {

/// A file that a process has open.
struct OpenFile {
  int descriptor = 0;
  /// A real path, or a name such as `pipe:[123]`.
  std::string target;
  bool is_written = false;
};

/// Gives an empty list if the process has ended or belongs to another user.
std::vector<OpenFile> open_files_of(pid_t process);

}  // namespace weft::os
