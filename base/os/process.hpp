#pragma once

#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "base/os/files.hpp"

namespace weft::os {

using Arguments = std::vector<std::string>;

struct SpawnOptions {
  /// As `NAME=value`; ours if null.
  const std::vector<std::string>* environment = nullptr;
  /// Ours if empty.
  Path folder;
  int input = 0;
  int output = 1;
  int errors = 2;
  /// Leaves our terminal and process group, so that Ctrl-C reaches us alone and its group can be signalled.
  bool own_session = false;
  /// One more descriptor for it to have, under a number that scripts do not use. None if it is negative.
  int inherited = -1;
};

struct Exit {
  pid_t pid = 0;
  /// 128 + `signal` after a signal, as in a shell.
  int code = 0;
  int signal = 0;
  /// Of it and the children that it waited for; the memory is that of the largest.
  double cpu_seconds = 0;
  std::int64_t peak_memory_bytes = 0;

  /// As a shell says of a command that is not executable or not found.
  bool could_not_run() const { return code == 126 || code == 127; }
};

/// Raises this process's limit on open files as far as it may. Children still get the usual one, unless half
/// of that is in use.
void allow_all_descriptors();

/// Looks along `search_path`, a list like $PATH whose relative entries start from `folder`.
std::optional<Path> find_program(const std::string& name, std::string_view search_path,
                                 const Path& folder = {});

/// Finds the program on the child's own PATH. Throws a std::system_error if it cannot start.
pid_t spawn(const Arguments& arguments, const SpawnOptions& options = {});
Exit wait_for(pid_t child);
/// A child that has ended, if there is one.
std::optional<Exit> reap_child();

struct Captured {
  int code = 0;
  std::string output;
  std::string errors;
};

/// Runs a program to its end with no input, whatever `options` says of its streams.
Captured capture(const Arguments& arguments, SpawnOptions options = {});

}  // namespace weft::os
