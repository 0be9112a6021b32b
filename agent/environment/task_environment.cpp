#include "agent/environment/task_environment.hpp"

#include <algorithm>
#include <ranges>
#include <regex>
#include <span>

#include <fcntl.h>
#include <fmt/core.h>

#include "agent/environment/batch_streams.hpp"
#include "agent/environment/login_environment.hpp"
#include "agent/environment/share_variables.hpp"
#include "agent/environment/software.hpp"
#include "base/os/host.hpp"
#include "runtime/files/output_backup.hpp"
#include "weft/model/local_path.hpp"
#include "weft/model/workflow/batch_settings.hpp"

namespace weft::agent {
namespace {

/// Bash 5.2 has two ways for `wait` to hang after a `>(...)`. The script's line numbers stay the same.
std::string with_working_wait(const std::string& script) {
  const std::size_t substitution = script.find(">(");
  if (substitution == std::string::npos || script.find("wait") == std::string::npos) return script;
  // After `exec > >(tee log)`, a bare `wait` waits for tee, which waits for the shell.
  constexpr std::string_view kWaitForJobs =
      R"(wait() { if (($#)); then builtin wait "$@"; else local job; for job in $(jobs -p); do builtin wait "$job" || :; done; fi; }; )";
  static const std::regex kRedirectsShell(R"(\bexec\s+[0-9&]?>[^\n;]{0,200}>\()");
  // Under -c, the pipe stays open from one line to the next, unless the lines are a group.
  return fmt::format("{}{{ {}\n}}", std::regex_search(script, kRedirectsShell) ? kWaitForJobs : "", script);
}

bool is_exported(const std::string& entry, const wire::StartTask::Batch& batch) {
  return static_cast<Export>(batch.exports()) == Export::all || entry.starts_with("SLURM") ||
         std::ranges::count(batch.exported_names(), entry.substr(0, entry.find('='))) > 0;
}

/// A program may clear all variables but the PATH. This entry names no folder, and tells weft's sbatch which
/// job it belongs to.
std::string mark_of_caller(const wire::StartTask& task, const os::Path& socket) {
  return fmt::format("{}-{}-{}-{}", socket.native(), task.captured().id(), task.captured().start(),
                     task.captured().takes_no_core() ? "script" : "job");
}

}  // namespace

TaskEnvironment::TaskEnvironment(Grant grant, const wire::RunPlaces& run, os::Path local_folder)
    : grant_(std::move(grant)),
      workflow_folder_(run.workflow_folder()),
      local_folder_(std::move(local_folder)),
      saved_folder_(run.saved_folder()),
      tools_folder_(run.tools_folder()),
      script_tools_folder_(run.script_tools_folder()),
      program_(os::this_program()),
      bash_(os::find_program("bash", os::variable("PATH").value_or("")).value_or("/bin/bash")),
      inherited_(os::environment()),
      gpu_variables_(tools_folder_),
      no_input_(os::open_file("/dev/null", O_RDONLY)) {
  // Slurm hands every node the batch host's HOSTNAME, which bash would believe.
  for (std::string& entry : inherited_) {
    if (entry.starts_with("HOSTNAME=")) entry = "HOSTNAME=" + os::host_name();
  }
  if (tools_folder_.empty()) return;
  std::erase_if(inherited_, repeats_option_of_agents_step);
  for (const std::string& entry : run.srun_variables()) {
    const std::string name = entry.substr(0, entry.find('=') + 1);
    std::erase_if(inherited_, [&](const std::string& other) { return other.starts_with(name); });
    inherited_.push_back(entry);
  }
  std::erase_if(inherited_, describes_job_or_step);
}

os::Path TaskEnvironment::resolve(const std::string& path) const {
  if (path.empty()) return workflow_folder_;
  const auto local = LocalPath::parse(path);
  return local ? os::Path(local->in(local_folder_.native())) : workflow_folder_ / path;
}

os::Arguments TaskEnvironment::command_for(const wire::StartTask& task) const {
  os::Arguments command{task.arguments().begin(), task.arguments().end()};
  if (command.empty())
    command = {bash_, "-e", "-o", "pipefail", "-c", "--", with_working_wait(task.script()), "bash"};
  // Bash parses a group whole, before the script could switch this option on.
  if (task.script().find("-s extglob") != std::string::npos)
    command.insert(command.begin() + 1, {"-O", "extglob"});
  if (has_software(task)) command = with_software(task, std::move(command), *this);
  if (task.is_step()) command.insert(command.begin(), {"srun", "--kill-on-bad-exit=1", "--"});
  return command;
}

std::vector<std::string> TaskEnvironment::variables_for(const wire::StartTask& task, const os::Path& folder,
                                                        const std::vector<std::string>& overrides) const {
  std::vector<std::string> environment{kAttemptVariable + ("=" + task.output_plan().attempt()),
                                       "WEFT_TASK=" + task.name(),
                                       "WEFT_NODE=" + node(),

                                       "WEFT_PROGRAM=" + program_,
                                       fmt::format("WEFT_CORES={}", task.cores()),
                                       "WEFT_LOCAL=" + local_folder().native(),
                                       fmt::format("WEFT_ATTEMPT={}", task.attempt_of_run()),
                                       fmt::format("WEFT_MEMORY={}", task.memory_bytes() >> 20U),

                                       "PWD=" + folder.native()};
  if (task.declares_memory()) environment.emplace_back("WEFT_DECLARES_MEMORY=1");
  if (task.iteration() > 0) environment.push_back(fmt::format("WEFT_ITERATION={}", task.iteration()));
  std::ranges::move(gpu_variables_.for_task(task), std::back_inserter(environment));
  if (!tools_folder_.empty()) {
    std::ranges::move(slurm_variables_for(task, grant_), std::back_inserter(environment));
  } else if (task.has_batch() && !is_job_of_its_own()) {
    std::ranges::move(slurm_variables_without_slurm(task, grant_), std::back_inserter(environment));
  }
  std::string tools = tools_folder_.empty() && task.has_batch() ? script_tools_folder_ : tools_folder_;
  if (task.has_captured()) {
    tools = task.captured().commands_folder() + (tools.empty() ? "" : ":") + tools + ':' +
            mark_of_caller(task, calls_socket());
    environment.insert(environment.end(), {"WEFT_TOOLS=" + tools, "WEFT_CALLS=" + calls_socket().native(),
                                           fmt::format("WEFT_CAPTURED_START={}", task.captured().start())});
    if (task.captured().takes_no_core()) environment.emplace_back("WEFT_SRUN_SUBMITS=1");
  }
  std::ranges::move(batch_variables_for(task, node()), std::back_inserter(environment));
  for (const std::string& entry : overrides) {
    std::erase_if(environment, [&](const std::string& usual) {
      return usual.starts_with(entry.substr(0, entry.find('=') + 1));
    });
    environment.push_back(entry);
  }

  environment.reserve(environment.size() + task.variables().size() + inherited_.size());
  const auto add_unless_among_first = [&](std::size_t count, const std::string& entry) {
    const std::string_view name = std::string_view(entry).substr(0, entry.find('=') + 1);
    const auto has_name = [&](const std::string& other) { return other.starts_with(name); };
    if (std::ranges::none_of(std::span(environment).first(count), has_name)) environment.push_back(entry);
  };
  for (const std::string& entry : std::views::reverse(task.variables()))
    add_unless_among_first(environment.size(), entry);
  if (task.has_batch()) add_unless_among_first(environment.size(), "SLURM_SUBMIT_DIR=" + folder.native());
  // A sub-workflow's tasks bring their own values for these two.
  add_unless_among_first(environment.size(), "WEFT_FOLDER=" + workflow_folder_.native());
  add_unless_among_first(environment.size(), "WEFT_ITERATION=1");
  const std::size_t own = environment.size();
  for (const std::string& entry : inherited_) {
    if (is_exported(entry, task.batch())) add_unless_among_first(own, entry);
  }
  if (static_cast<Export>(task.batch().exports()) == Export::named) {
    for (const std::string& entry : login_environment()) add_unless_among_first(environment.size(), entry);
  }
  const auto path =
      std::ranges::find_if(environment, [](const std::string& entry) { return entry.starts_with("PATH="); });
  if (path != environment.end() && !tools.empty()) path->insert(path->find('=') + 1, tools + ":");
  return environment;
}

std::vector<std::string> parameters_for(const wire::StartTask& task, const std::vector<std::string>& named) {
  std::vector<std::string> parameters;
  for (const std::string& entry : task.parameters()) {
    const std::string name = entry.substr(0, entry.find('='));
    if (std::ranges::count(named, name) > 0 && !own_variable(task, name) &&
        std::ranges::count(task.named_files(), name, &wire::StartTask::Named::variable) == 0)
      parameters.push_back(entry);
  }
  return parameters;
}

}  // namespace weft::agent
