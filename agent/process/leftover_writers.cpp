#include "agent/process/leftover_writers.hpp"

#include <algorithm>
#include <set>
#include <span>

#include <unistd.h>

#include "base/os/open_files.hpp"
#include "base/os/process_tree.hpp"
#include "base/paths.hpp"
#include "runtime/files/output_backup.hpp"

namespace weft::agent {
namespace {

/// If the output is a folder, any file in it counts.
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

/// Whether a process is still working through what the command piped to it, as with `>(sort > file)`.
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

}  // namespace

std::optional<std::string> LeftoverWriters::unfinished_output(pid_t session, bool has_leftovers,
                                                              Seconds quiet_time) const {
  std::vector<pid_t> left = os::processes_with_variable(kAttemptVariable, {order_->output_plan().attempt()});
  std::ranges::copy(os::processes_of_session(session), std::back_inserter(left));
  // A process that opens the file anew for each line shows only in the file's time.
  const auto quiet_since = std::filesystem::file_time_type::clock::now() - quiet_time;
  for (const std::string& output : order_->outputs()) {
    const os::Path path = environment_->resolve(output);
    const auto writes_it = [&](const NamedPath& named) {
      return named.is_in_background && named.is_changed() && is_within(named.path, output);
    };
    std::error_code missing;
    const auto time = std::filesystem::last_write_time(path, missing);
    const bool may_open_it =
        std::ranges::any_of(names_->paths, writes_it) || (!missing && time > quiet_since);
    if (has_open_for_writing(left, path) || (has_leftovers && may_open_it)) return output;
  }
  return has_leftovers && is_draining_a_pipe(left) ? std::optional(order_->outputs(0)) : std::nullopt;
}

void LeftoverWriters::kill_all() const {
  os::kill_processes_with_variable(kAttemptVariable, {order_->output_plan().attempt()});
}

}  // namespace weft::agent
