#include "app/project/accept.hpp"

#include <fmt/format.h>

#include "app/project/live_runs.hpp"
#include "app/project/recovery.hpp"
#include "base/text.hpp"
#include "runtime/results/recording/ownership.hpp"

namespace weft::app {

std::size_t accept_outputs(const os::Path& folder, const std::vector<std::string>& typed_paths,
                           Observer& observer) {
  Project project(Project::folder_around(folder), observer);
  read_and_recover(project, nullptr, wire::Timing{}.node_timeout, observer);
  std::vector<std::string> paths;
  std::vector<std::string> real_paths;
  for (const std::string& name : typed_paths) {
    const os::Path path = (folder / name).lexically_normal();
    if (!os::exists_after_refresh(path)) throw InputError(fmt::format("'{}' does not exist", one_line(name)));
    real_paths.push_back(std::filesystem::canonical(path));
    // The record has the workflow's name for it, which may or may not lead through a link.
    const std::array<std::string, 3> names{
        project.path_of(path),
        project.path_of(std::filesystem::canonical(path.parent_path()) / path.filename()),
        project.path_of(real_paths.back())};
    const auto* const known = std::ranges::find_if(
        names, [&](const std::string& any) { return !project.record().owners_under(any).empty(); });
    if (known != names.end()) {
      paths.push_back(*known);
    } else {
      observer.on_notice(fmt::format("'{}' is your own already: no task of a workflow in {} made it",
                                     one_line(name), project.folder().native()));
    }
  }
  LiveRuns(project).require_no_other_writer(WriteSet(std::move(real_paths)), {});
  const std::size_t count = accept_files(project.workspace(), paths);
  project.save_record();
  return count;
}

}  // namespace weft::app
