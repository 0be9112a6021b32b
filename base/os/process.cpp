#include "base/os/process.hpp"

#include <algorithm>
#include <cctype>
#include <csignal>
#include <memory>
#include <utility>

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/host.hpp"

namespace weft::os {
namespace {

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::string search_path_of(const SpawnOptions& options) {
  constexpr std::string_view kUsualPath = "/usr/local/bin:/usr/bin:/bin";
  constexpr std::string_view kKey = "PATH=";
  if (options.environment == nullptr) return variable("PATH").value_or(std::string(kUsualPath));
  for (const std::string& entry : *options.environment) {
    if (entry.starts_with(kKey)) return entry.substr(kKey.size());
  }
  return std::string(kUsualPath);
}

/// Gives the limit as it was before `allow_all_descriptors`.
const rlimit& usual_descriptor_limit() {
  static const rlimit kUsual = [] {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit;
  }();
  return kUsual;
}

Exit exit_of(pid_t pid, int status) {
  constexpr int kShellSignalBase = 128;
  if (WIFSIGNALED(status)) return {pid, kShellSignalBase + WTERMSIG(status), WTERMSIG(status)};
  return {pid, WEXITSTATUS(status), 0};
}

}  // namespace

void allow_all_descriptors() {
  const rlimit most{usual_descriptor_limit().rlim_max, usual_descriptor_limit().rlim_max};
  setrlimit(RLIMIT_NOFILE, &most);
}

std::optional<Path> find_program(const std::string& name, std::string_view search_path, const Path& folder) {
  if (name.find('/') != std::string::npos) return name;
  while (!search_path.empty()) {
    const std::string_view entry = search_path.substr(0, search_path.find(':'));
    search_path.remove_prefix(std::min(entry.size() + 1, search_path.size()));
    Path candidate = folder / entry / name;
    if (access(candidate.c_str(), X_OK) == 0 && !std::filesystem::is_directory(candidate)) return candidate;
  }
  return std::nullopt;
}

pid_t spawn(const Arguments& arguments, const SpawnOptions& options) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> actions_owner(
      &actions, posix_spawn_file_actions_destroy);
  posix_spawn_file_actions_adddup2(&actions, options.input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, options.output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, options.errors, STDERR_FILENO);
  constexpr int kInheritedNumber = 97;
  if (options.inherited >= 0) posix_spawn_file_actions_adddup2(&actions, options.inherited, kInheritedNumber);
  if (!options.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());

  // The child must not inherit the signals that we block or ignore.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  for (const int signal : {SIGPIPE, SIGXFSZ, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&signals, signal);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  constexpr short kResetSignals = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
  posix_spawnattr_setflags(&attributes,
                           options.own_session ? kResetSignals | POSIX_SPAWN_SETSID : kResetSignals);

  const auto program = find_program(arguments.front(), search_path_of(options), options.folder);
  const std::vector<char*> variables =
      options.environment == nullptr ? std::vector<char*>() : null_terminated(*options.environment);
  pid_t pid = 0;
  // posix_spawn cannot set a limit, so ours is lowered for a moment and the child inherits it. If many
  // descriptors are open, that would make other threads fail, so it is skipped.
  const bool has_room =
      std::cmp_less(std::max(options.input, options.output), usual_descriptor_limit().rlim_cur / 2);
  rlimit own_limit{};
  prlimit(0, RLIMIT_NOFILE, has_room ? &usual_descriptor_limit() : nullptr, &own_limit);
  const int error =
      program ? posix_spawn(&pid, program->c_str(), &actions, &attributes, null_terminated(arguments).data(),
                            variables.empty() ? environ : variables.data())
              : ENOENT;
  setrlimit(RLIMIT_NOFILE, &own_limit);
  posix_spawnattr_destroy(&attributes);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start " + arguments.front());
  return pid;
}

Exit wait_for(pid_t child) {
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) throw_errno("cannot wait for a process");
  return exit_of(child, status);
}

std::optional<Exit> reap_child() {
  int status = 0;
  rusage usage{};
  const pid_t pid = wait4(-1, &status, WNOHANG, &usage);
  if (pid <= 0) return std::nullopt;
  Exit exit = exit_of(pid, status);
  for (const timeval& time : {usage.ru_utime, usage.ru_stime})
    exit.cpu_seconds += static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
  exit.peak_memory_bytes = usage.ru_maxrss * 1024;
  return exit;
}

Captured capture(const Arguments& arguments, SpawnOptions options) {
  const Fd input = memory_file();
  const Fd output = memory_file();
  const Fd errors = memory_file();
  options.input = input.get();
  options.output = output.get();
  options.errors = errors.get();
  const int code = wait_for(spawn(arguments, options)).code;
  const std::string name = "the output of " + arguments.front();
  return {code, read_from_start(output, name), read_from_start(errors, name)};
}

}  // namespace weft::os
