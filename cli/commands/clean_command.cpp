#include <map>
#include <set>

#include <fmt/format.h>

#include "app/project/live_runs.hpp"
#include "app/project/recovery.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "runtime/files/kept_files.hpp"
#include "runtime/results/recording/ownership.hpp"
#include "runtime/results/recording/stale_files.hpp"
#include "runtime/results/resumption.hpp"
#include "weft/formats/formats.hpp"

namespace weft::cli {
namespace {

void remove_kept_files(Project& project, bool is_dry_run) {
  const Workspace workspace = project.workspace();
  project.read_record();
  // A loop that has not ended puts these back if it fails.
  std::vector<std::string> awaited;
  for (const results::Result& result : project.record().results()) {
    for (const files::Displaced& earlier : result.displaced()) awaited.push_back(earlier.place());
  }
  std::size_t count = 0;
  Bytes size;
  for (const std::string& folder : all_kept_folders(*workspace.disk, workspace.store)) {
    if (std::ranges::any_of(awaited, [&](const std::string& place) { return is_within(place, folder); }))
      continue;
    for (const FoundFile& file : walk(*workspace.disk, folder, FolderLinks::stop_at)) {
      if (file.info.is_folder() && !file.info.is_link) continue;
      if (is_dry_run) print_result(one_line(file.path) + "\n");
      ++count;
      size.count += file.info.is_link ? 0 : file.info.size;
    }
    if (!is_dry_run) os::remove_tree(project.folder() / folder);
  }
  if (!is_dry_run && awaited.empty()) os::remove_tree(project.folder() / kept_folder(workspace.store));
  print_result(fmt::format("{} {}, {}\n", is_dry_run ? "would remove" : "removed",
                           counted(count, "kept file"), to_text(size)));
}

/// Those that the last run of one of the project's workflows found stale, and those that the next would.
std::vector<std::string> stale_files_in(Project& project, const std::string& only) {
  // By workflow: the sequence number and the round of its newest result.
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> newest;
  if (!only.empty()) newest[only] = {0, new_round()};
  for (const results::Result& result : project.record().results()) {
    auto& known = newest[result.workflow()];
    known = std::max(known, {result.ended(), result.round()});
  }
  std::set<std::string> paths;
  for (const auto& [name, last] : newest) {
    if ((!only.empty() && name != only) || !os::exists_after_refresh(project.folder() / name)) continue;
    const Workflow workflow = read_workflow(project.folder() / name);
    for (const std::uint64_t round : {last.second, new_round()}) {
      const Resumption start(std::make_shared<Workflow>(workflow), project.workspace(), {name, round, true});
      for (std::string& path : StaleFiles(start.results(), start.decisions().ends).all()) {
        // What a copy of a workflow has dropped, the original may still want.
        const auto owner = project.record().owner_of(path);
        const std::string maker = owner ? owner->result->workflow() : name;
        if (!only.empty() || maker == name || !os::exists_after_refresh(project.folder() / maker))
          paths.insert(std::move(path));
      }
    }
  }
  return {paths.begin(), paths.end()};
}

void move_stale_files(Project& project, const std::string& only, bool is_dry_run) {
  is_dry_run ? project.read_record() : read_and_recover(project, nullptr, wire::Timing{}.node_timeout);
  const std::vector<std::string> paths = stale_files_in(project, only);
  std::vector<std::string> absolute;
  absolute.reserve(paths.size());
  for (const std::string& path : paths)
    absolute.push_back(std::filesystem::canonical(project.folder()) / path);
  LiveRuns(project).require_no_other_writer(WriteSet(std::move(absolute)), {});
  for (const std::string& path : paths) print_result(one_line(path) + "\n");
  if (is_dry_run || paths.empty())
    return print_result(
        fmt::format("{} {}\n", is_dry_run ? "would move" : "moved", counted(paths.size(), "stale file")));
  const std::string where = keep_stale_files(project.workspace(), paths, RecordFolder::new_file_name());
  project.save_record();
  print_result(fmt::format("moved {}: {}\n", counted(paths.size(), "stale file"), one_line(where)));
}

}  // namespace

int clean_command(Flags& flags) {
  std::string path;
  bool stale = false;
  bool is_dry_run = false;
  flags.option("FILE", "", path, "A workflow; if left out, those of the current folder");
  flags.flag("--stale", stale, "Instead, move the outputs of dropped and skipped tasks to the kept files");
  flags.flag("--dry-run", is_dry_run, "List the files, and change nothing");
  flags.parse();

  const os::Path file = path.empty() ? os::Path() : std::filesystem::absolute(path).lexically_normal();
  if (!path.empty() && !std::filesystem::is_regular_file(file))
    throw InputError(fmt::format("'{}' is not a workflow's file", one_line(path)));
  Project project(path.empty() ? Project::folder_around(std::filesystem::current_path())
                               : file.parent_path());
  stale ? move_stale_files(project, file.filename(), is_dry_run) : remove_kept_files(project, is_dry_run);
  return kSuccess;
}

}  // namespace weft::cli
