#include "weft/agent/task_setting.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "weft/os/host.hpp"

namespace weft {

TaskSetting::TaskSetting(std::string node, os::Path workflow_folder, const os::Path& local_parent)
    : node_(std::move(node)),
      workflow_folder_(std::move(workflow_folder)),
      local_folder_(std::filesystem::absolute(local_parent)),
      bash_(os::find_program("bash", os::variable("PATH").value_or("")).value_or("/bin/bash")),
      inherited_(os::environment()) {
  // Slurm hands every node the batch host's, which bash would believe.
  for (std::string& entry : inherited_) {
    if (entry.starts_with("HOSTNAME=")) entry = "HOSTNAME=" + os::host_name();
  }
}

os::Path TaskSetting::resolve(const std::string& path) const {
  constexpr std::string_view kLocal = "$WEFT_LOCAL/";
  if (path.empty()) return workflow_folder_;
  if ((path + '/').starts_with(kLocal)) return local_folder_.path().native() + path.substr(kLocal.size() - 1);
  return workflow_folder_ / path;
}

os::Arguments TaskSetting::command_for(const wire::StartTask& task) const {
  if (task.arguments().empty()) return {bash_, "-e", "-o", "pipefail", "-c", "--", task.script(), "bash"};
  return {task.arguments().begin(), task.arguments().end()};
}

std::vector<std::string> TaskSetting::environment_for(const wire::StartTask& task,
                                                      const os::Path& folder) const {
  const std::vector<std::string> own{"WEFT_TASK=" + task.name(),
                                     "WEFT_NODE=" + node_,
                                     fmt::format("WEFT_CORES={}", task.cores()),
                                     "WEFT_LOCAL=" + local_folder_.path().native(),
                                     fmt::format("WEFT_ATTEMPT={}", task.attempt()),
                                     "WEFT_ITERATION=1",
                                     "PWD=" + folder.native()};
  std::vector<std::string> environment;
  std::set<std::string_view> names;
  const auto add_unless_set = [&](const std::string& entry) {
    if (names.insert(std::string_view(entry).substr(0, entry.find('='))).second) environment.push_back(entry);
  };
  std::ranges::for_each(own, add_unless_set);
  std::for_each(task.variables().rbegin(), task.variables().rend(), add_unless_set);
  std::ranges::for_each(inherited_, add_unless_set);
  return environment;
}

}  // namespace weft
