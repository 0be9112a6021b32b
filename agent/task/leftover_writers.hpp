#pragma once

#include <optional>
#include <span>

#include <sys/types.h>

#include "base/os/files.hpp"

namespace weft {

// What the processes that a command has left running are doing.

/// The output is a file, or a folder for any file in it.
bool has_open_for_writing(std::span<const pid_t> processes, const os::Path& output);
/// Whether one of them is still working through what the command piped to it, as with `>(sort > file)`.
bool is_draining_a_pipe(std::span<const pid_t> processes);

}  // namespace weft
