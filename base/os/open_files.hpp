#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

namespace weft::os {

struct OpenFile {
  int descriptor = 0;
  /// A real path, or a name such as `pipe:[123]`.
  std::string target;
  bool is_written = false;
};

/// Empty if the process has ended or is another user's.
std::vector<OpenFile> open_files_of(pid_t process);

}  // namespace weft::os
