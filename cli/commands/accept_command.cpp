#include <fmt/format.h>

#include "app/project/live_runs.hpp"
#include "app/project/recovery.hpp"
#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "runtime/results/recording/ownership.hpp"

namespace weft::cli {

int accept_command(Flags& flags) {
  std::vector<std::string> typed;
  flags.list("PATH", "", typed, "An output that you edited, or a file or folder that an earlier run left");
  flags.parse();

  Project project(Project::folder_around(std::filesystem::current_path()));
  read_and_recover(project, nullptr, wire::Timing{}.node_timeout);
  std::vector<std::string> paths;
  std::vector<std::string> real_paths;
  for (const std::string& name : typed) {
    const os::Path path = std::filesystem::absolute(name).lexically_normal();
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
      say(fmt::format("'{}' is your own already: no task of a workflow in {} made it", one_line(name),
                      project.folder().native()));
    }
  }
  LiveRuns(project).require_no_other_writer(WriteSet(std::move(real_paths)), {});
  const std::size_t count = accept_files(project.workspace(), paths);
  project.save_record();
  print_result(fmt::format("accepted {}\n", counted(count, "file")));
  return kSuccess;
}

}  // namespace weft::cli
