#include "agent/environment/software.hpp"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "agent/environment/software_text.hpp"
#include "base/paths.hpp"
#include "base/pattern.hpp"

namespace weft::agent {

namespace {

/// Gives the folders that the task's own paths lie in, with links followed too.
std::set<std::string> folders_for(const wire::StartTask& task, const TaskEnvironment& environment) {
  namespace fs = std::filesystem;
  std::set<std::string> folders{environment.resolve(""), environment.local_folder()};
  const auto add = [&](const os::Path& path) {
    std::error_code unreadable;
    for (os::Path folder : {path.lexically_normal(), fs::weakly_canonical(path, unreadable)}) {
      while (folder.has_relative_path() && !fs::is_directory(folder, unreadable))
        folder = folder.parent_path();
      // The image must keep its own system folders.
      const bool is_of_system =
          !folder.has_relative_path() ||
          std::ranges::any_of(std::array{"/bin", "/dev", "/etc", "/lib", "/proc", "/usr/bin", "/usr/lib"},
                              [&](const char* system) { return is_within(folder.native(), system); });
      const auto holds_it = [&](const std::string& known) { return is_within(folder.native(), known); };
      if (!is_of_system && std::ranges::none_of(folders, holds_it)) folders.insert(folder);
    }
  };
  add(environment.resolve(task.dir()));
  for (const wire::StartTask::Path& input : task.inputs())
    add(environment.resolve(input.is_pattern() ? std::string(fixed_start_of(input.path())) : input.path()));
  for (const std::string& output : task.outputs()) add(environment.resolve(output));
  return folders;
}

}  // namespace

std::optional<std::string> own_variable(const wire::StartTask& task, const std::string& name) {
  for (const std::string& entry : task.variables()) {
    if (entry.starts_with(name) && entry[name.size()] == '=') return entry.substr(name.size() + 1);
  }
  return std::nullopt;
}

bool has_software(const wire::StartTask& task) {
  return own_variable(task, "WEFT_CONTAINER") || own_variable(task, "WEFT_CONDA") ||
         own_variable(task, "WEFT_MODULES");
}

os::Arguments with_software(const wire::StartTask& task, os::Arguments command,
                            const TaskEnvironment& environment) {
  const bool has_container = own_variable(task, "WEFT_CONTAINER").has_value();
  // The image has its own bash, if it has any.
  if (has_container && task.arguments().empty()) command.front() = "bash";
  const std::string folders =
      has_container ? fmt::to_string(fmt::join(folders_for(task, environment), "\n")) : "";
  const bool has_gpus = !task.shares().empty() && task.shares(0).gpus_size() > 0;
  command.insert(command.begin(), {"bash", "-c", kWithSoftware, "weft", folders,
                                   has_gpus || environment.is_job_of_its_own() ? "gpus" : ""});
  return command;
}

}  // namespace weft::agent
