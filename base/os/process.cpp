#include "base/os/process.hpp"

#include <algorithm>
#include <cctype>
#include <csignal>
#include <system_error>

#include <fcntl.h>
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

/// All that a child needs between vfork and exec, where it may make only system calls.
struct Child {
  const char* program;
  char* const* arguments;
  char* const* variables;
  const SpawnOptions& options;
  rlimit descriptor_limit;
  /// The child leaves its errno here if it cannot start the program.
  volatile int error = 0;
};

bool pass_on(int descriptor, int number) {
  return (descriptor == number ? fcntl(number, F_SETFD, 0) : dup2(descriptor, number)) >= 0;
}

/// The child must not inherit the signals that we handle, block or ignore. What our caller ignores, such as
/// nohup's SIGHUP, stays ignored.
void reset_signals() {
  const struct sigaction by_default = {};
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action = {};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_DFL &&
        action.sa_handler != SIG_IGN)
      sigaction(signal, &by_default, nullptr);
  }
  for (const int signal : {SIGPIPE, SIGXFSZ, SIGINT, SIGQUIT, SIGTERM})
    sigaction(signal, &by_default, nullptr);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

[[noreturn]] void become_program(Child& child) {
  constexpr int kInheritedNumber = 97;
  constexpr int kCouldNotRun = 127;
  const SpawnOptions& options = child.options;
  if ((!options.own_session || setsid() >= 0) && pass_on(options.input, STDIN_FILENO) &&
      pass_on(options.output, STDOUT_FILENO) && pass_on(options.errors, STDERR_FILENO) &&
      (options.inherited < 0 || pass_on(options.inherited, kInheritedNumber)) &&
      (options.folder.empty() || chdir(options.folder.c_str()) == 0)) {
    setrlimit(RLIMIT_NOFILE, &child.descriptor_limit);
    reset_signals();
    execve(child.program, child.arguments, child.variables);
  }
  child.error = errno;
  _exit(kCouldNotRun);
}

/// posix_spawn works like this too, but it cannot set a limit, nor the folder before glibc 2.29. The child
/// borrows the stack, so this frame must hold nothing of the caller's.
[[gnu::noinline]] pid_t start(Child& child) {
  const pid_t pid = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (pid == 0) become_program(child);
  return pid;
}

}  // namespace

std::size_t most_descriptors() { return usual_descriptor_limit().rlim_max; }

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
  const auto failure = [&](int error) {
    return std::system_error(error, std::generic_category(), "cannot start " + arguments.front());
  };
  const auto program = find_program(arguments.front(), search_path_of(options), options.folder);
  if (!program) throw failure(ENOENT);
  const std::vector<char*> words = null_terminated(arguments);
  const std::vector<char*> variables =
      options.environment == nullptr ? std::vector<char*>() : null_terminated(*options.environment);
  Child child{program->c_str(), words.data(), variables.empty() ? environ : variables.data(), options,
              usual_descriptor_limit()};

  // No handler of ours may run in the child, which shares our memory.
  sigset_t all;
  sigset_t own_mask;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &own_mask);
  const pid_t pid = start(child);
  const int error = pid < 0 ? errno : child.error;
  pthread_sigmask(SIG_SETMASK, &own_mask, nullptr);
  if (error == 0) return pid;
  if (pid > 0) TEMP_FAILURE_RETRY(waitpid(pid, nullptr, 0));
  throw failure(error);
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
