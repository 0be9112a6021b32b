#include "agent/task/leftover_writers.hpp"

#include <algorithm>
#include <set>

#include <unistd.h>

#include "base/os/open_files.hpp"
#include "base/paths.hpp"

namespace weft {

bool has_open_for_writing(std::span<const pid_t> processes, const os::Path& output) {
  std::error_code missing;
  const std::string real = std::filesystem::canonical(output, missing);
  const auto is_output = [&](const os::OpenFile& file) {
    return file.is_written && is_within(file.target, real);
  };
  return !missing && real != "/dev/null" && std::ranges::any_of(processes, [&](pid_t process) {
    return std::ranges::any_of(os::open_files_of(process), is_output);
  });
}

bool is_draining_a_pipe(std::span<const pid_t> processes) {
  std::set<std::string> read;
  std::set<std::string> written;
  for (const pid_t process : processes) {
    for (const os::OpenFile& file : os::open_files_of(process)) {
      if (file.target.starts_with("pipe:") && (file.is_written || file.descriptor == STDIN_FILENO))
        (file.is_written ? written : read).insert(file.target);
    }
  }
  return !std::ranges::includes(written, read);
}

}  // namespace weft
