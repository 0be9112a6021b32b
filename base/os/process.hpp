#pragma once

#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "base/os/files.hpp"

namespace weft::os {

using Arguments = std::vector<std::string>;

struct SpawnOptions {
  /// The child's variables, as `NAME=value`. If it is null, the child inherits ours.
  const std::vector<std::string>* environment = nullptr;
  /// The child's working folder. If it is empty, the child inherits ours.
  Path folder;
  int input = 0;
  int output = 1;
  int errors = 2;
  /// The child leaves our terminal and process group, so Ctrl-C reaches only us and we can signal its whole
  /// group.
  bool own_session = false;
  /// One more descriptor to pass on, under a number that scripts do not use. A negative value means none.
  int inherited = -1;
};

/// How a child process ended.
struct Exit {
  pid_t pid = 0;
  /// After a signal it is 128 + `signal`, as in a shell.
  int code = 0;
  int signal = 0;
  /// These include the children that the process waited for. The memory is that of the largest single
  /// process.
  double cpu_seconds = 0;
  std::int64_t peak_memory_bytes = 0;

  /// A shell exits with these if a command is not executable or not found.
  bool could_not_run() const { return code == 126 || code == 127; }
};

/// Raises this process's limit on open files to the hard limit. Children still get the original limit, unless
/// half of that is already in use.
void allow_all_descriptors();

/// Gives the hard limit on open files.
std::size_t most_descriptors();

/// Searches `search_path`, a list like $PATH whose relative entries start from `folder`.
std::optional<Path> find_program(const std::string& name, std::string_view search_path,
                                 const Path& folder = {});

/// Starts a program, which it looks for on the child's PATH. Throws a std::system_error if it cannot start.
pid_t spawn(const Arguments& arguments, const SpawnOptions& options = {});
Exit wait_for(pid_t child);
/// Reaps one child that has ended, if there is one. It does not wait.
std::optional<Exit> reap_child();

struct Captured {
  int code = 0;
  std::string output;
  std::string errors;
};

/// Runs a program to its end with no input, and collects what it prints. The streams in `options` are
/// ignored.
Captured capture(const Arguments& arguments, SpawnOptions options = {});

}  // namespace weft::os
