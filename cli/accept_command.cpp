#include <fmt/format.h>

#include "weft/cli/console.hpp"
#include "weft/cli/live_runs.hpp"
#include "weft/cli/recovery.hpp"
#include "weft/cli/subcommands.hpp"
#include "weft/model/text.hpp"
#include "weft/results/ownership.hpp"

namespace weft::cli {

int accept_command(Flags& flags) {
  std::vector<std::string> typed;
  flags.list("PATH", "", typed, "An output that you edited, or a file or folder that an earlier run left");
  flags.parse();

  Project project(Project::folder_around(std::filesystem::current_path()));
  read_and_recover(project, nullptr, wire::Timing{}.node_timeout);
  std::size_t count = 0;
  for (const std::string& name : typed) {
    const os::Path path = std::filesystem::absolute(name).lexically_normal();
    if (!os::exists_after_refresh(path)) throw InputError(fmt::format("'{}' does not exist", one_line(name)));
    LiveRuns(project).require_no_other_writer(WriteSet({std::filesystem::canonical(path)}), {});
    const std::size_t known = accept_files(project.workspace(), project.path_of(path));
    if (known == 0)
      say(fmt::format("'{}' is your own already: no task of a workflow in {} made it", one_line(name),
                      project.folder().native()));
    count += known;
  }
  project.save_record();
  print_result(fmt::format("accepted {}\n", counted(count, "file")));
  return kSuccess;
}

}  // namespace weft::cli
