#include "runtime/coordinator/preflight.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <sys/stat.h>

#include "base/os/matches.hpp"
#include "base/suggest.hpp"

namespace weft {
namespace {

bool is_present(const File& file, const os::Path& folder) {
  std::error_code unreadable;
  return std::filesystem::exists(folder / file.path, unreadable) ||
         os::exists_after_refresh(folder / file.path) ||
         (file.is_pattern && !os::matches_in(folder, file.path).empty());
}

std::string nearest_output(const Workflow& workflow, const File& missing) {
  std::vector<std::string_view> outputs;
  for (const File& file : workflow.files) {
    if (file.writer) outputs.push_back(file.path);
  }
  return suggestion(missing.path, outputs);
}

/// Says which member of a sweep reads the file, and which of its variables names it.
std::string member_reading(const Workflow& workflow, FileId id) {
  for (const Task& task : workflow.tasks) {
    if (task.variables.empty() || std::ranges::count(task.inputs, id) == 0) continue;
    for (const auto& [name, value] : task.variables) {
      if (value == workflow.files[id].path) return fmt::format(" (${} of task '{}')", name, task.name);
    }
    return fmt::format(" (for task '{}')", task.name);
  }
  return {};
}

}  // namespace

std::vector<FileError> find_missing_inputs(const Workflow& workflow, const os::Path& folder,
                                           const std::function<bool(FileId)>& is_needed) {
  if (workflow.is_trace) return {};
  constexpr std::size_t kEnough = 10;
  std::vector<FileError> missing;
  std::size_t more = 0;
  int first_unlisted_line = 0;
  for (const FileId id : workflow.files.ids()) {
    const File& file = workflow.files[id];
    if (file.writer || (is_needed && !is_needed(id)) || is_present(file, folder)) continue;
    if (missing.size() == kEnough) {
      if (more++ == 0) first_unlisted_line = file.line;
      continue;
    }
    missing.emplace_back(workflow.source, file.line,
                         fmt::format("the input '{}' does not exist, and no task writes it{}{}", file.path,
                                     member_reading(workflow, id), nearest_output(workflow, file)));
  }
  if (more > 0)
    missing.emplace_back(workflow.source, first_unlisted_line, fmt::format("and {} more like these", more));
  return missing;
}

void require_supported(const Workflow& workflow) {
  if (workflow.is_trace) {
    throw FileError(
        workflow.source, 1,
        "this format gives run times but no commands; --replay (with sbatch, --dag-replay-scale "
        "0.01) runs stand-ins for them, and weft convert writes it as YAML that you can complete");
  }
}

}  // namespace weft
