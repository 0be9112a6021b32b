#include "slurm_plugin/spank/submission.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "slurm/syntax/command_line.hpp"
#include "slurm/syntax/protocol.hpp"
#include "slurm/syntax/starts_with.hpp"

namespace weft::spank {
namespace {

using Words = std::vector<std::string>;

// Every sbatch and srun loads this plugin, and C++'s streams would add a tenth to their time.
std::string read_to_end(int descriptor) {
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(descriptor, buffer.data(), buffer.size()))) > 0;)
    text.append(buffer.data(), count);
  return text;
}

class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create("weft", MFD_CLOEXEC)) {
    if (descriptor_ < 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  std::string content() const {
    lseek(descriptor_, 0, SEEK_SET);
    return read_to_end(descriptor_);
  }

 private:
  int descriptor_;
};

Words nul_terminated_fields(std::string_view text) {
  Words fields;
  while (!text.empty())
    text.remove_prefix(
        std::min(fields.emplace_back(text.substr(0, text.find('\0'))).size() + 1, text.size()));
  return fields;
}

Words own_arguments() {
  const int descriptor = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  const std::string text = read_to_end(descriptor);
  close(descriptor);
  return nul_terminated_fields(text);
}

struct Outcome {
  int status = 0;
  Words fields;
  std::string messages;
};

Outcome run_weft(const std::string& program, std::string_view command, const Words& arguments) {
  Words words{program, std::string(command), "--"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  const MemoryFile output;
  const MemoryFile errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, program.c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    return {1,
            {},
            "weft: cannot run " + program + ": " + std::strerror(error) +
                "; ask the admin to check weft= in plugstack.conf\n"};
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));

  return {WIFEXITED(status) ? WEXITSTATUS(status) : 1, nul_terminated_fields(output.content()),
          errors.content()};
}

void put_on_standard_input(const std::string& script) {
  const MemoryFile file;
  if (pwrite(file.descriptor(), script.data(), script.size(), 0) != static_cast<ssize_t>(script.size()) ||
      dup2(file.descriptor(), STDIN_FILENO) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot hand sbatch its script");
  }
}

std::string program_in(const Words& settings) {
  constexpr std::string_view kKey = "weft=";
  for (const std::string& setting : settings) {
    if (sbatch::starts_with(setting, kKey)) return setting.substr(kKey.size());
  }
  return "weft";
}

/// salloc shares sbatch's plugin context, and its standard input is the user's terminal.
bool is_sbatch() {
  std::array<char, PATH_MAX> buffer{};
  const std::string_view path(buffer.data(),
                              std::max<ssize_t>(readlink("/proc/self/exe", buffer.data(), buffer.size()), 0));
  return sbatch::starts_with(path.substr(path.rfind('/') + 1), "sbatch");
}

}  // namespace

std::optional<Submission> Submission::prepare_if_asked(const Words& settings) {
  Words arguments = own_arguments();
  const auto may_be_ours = [](const std::string& word) { return sbatch::starts_with(word, "--dag"); };
  if (std::none_of(arguments.begin(), arguments.end(), may_be_ours) || !is_sbatch()) return std::nullopt;
  arguments.erase(arguments.begin());
  const sbatch::CommandLine line(arguments);
  if (!line.find("dag") || line.script || line.find("wrap") || line.find("help") || line.find("usage")) {
    return std::nullopt;
  }

  Submission submission;
  submission.program = program_in(settings);
  submission.waits = line.find("wait").has_value();
  Outcome outcome = run_weft(submission.program, sbatch::kPrepareCommand, arguments);
  submission.messages = std::move(outcome.messages);
  if (outcome.status != 0 || outcome.fields.size() < 2) {
    submission.status = std::max(outcome.status, 1);
    if (submission.messages.empty() && submission.status != sbatch::kNothingToSubmit)
      submission.messages = "weft: " + submission.program + " gave no batch script\n";
    // Without a script, sbatch would wait for one on the terminal before we could refuse.
    put_on_standard_input("#!/bin/sh\nexit 1\n");
    return submission;
  }
  submission.run_folder = outcome.fields[0];
  put_on_standard_input(outcome.fields[1]);
  for (std::size_t index = 2; index < outcome.fields.size(); ++index) {
    const std::string& field = outcome.fields[index];
    submission.control_variables.emplace_back(field.substr(0, field.find('=')),
                                              field.substr(field.find('=') + 1));
  }
  return submission;
}

bool Submission::confirm() const {
  if (run_folder.empty()) return true;
  const Words arguments = waits ? Words{run_folder, "wait"} : Words{run_folder};
  return run_weft(program, sbatch::kConfirmCommand, arguments).status != sbatch::kRunDidNotSucceed;
}

}  // namespace weft::spank
