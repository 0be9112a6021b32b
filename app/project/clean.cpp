#include "app/project/clean.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "app/project/live_runs.hpp"
#include "app/project/recovery.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "runtime/files/kept_files.hpp"
#include "runtime/results/recording/ownership.hpp"
#include "runtime/results/recording/stale_files.hpp"
#include "runtime/results/resumption.hpp"
#include "weft/formats/formats.hpp"

namespace weft::app {
namespace {

os::Path folder_to_clean(const os::Path& workflow_file) {
  if (workflow_file.empty()) return Project::folder_around(std::filesystem::current_path());
  const os::Path file = std::filesystem::absolute(workflow_file).lexically_normal();
  if (!std::filesystem::is_regular_file(file))
    throw InputError(fmt::format("'{}' is not a workflow's file", one_line(workflow_file.native())));
  return file.parent_path();
}

/// Gives the files that the last run of each workflow found stale, and those that its next run would. If
/// `only` names a workflow, the others are left out.
std::vector<std::string> stale_files_in(Project& project, const std::string& only) {
  // For each workflow, this holds the sequence number and the round of its newest result.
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
      const Resumption start(std::make_shared<Workflow>(workflow), project.workspace(), {name, round, true},
                             RerunAssumptions::with_local_files());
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

}  // namespace

RemovedFiles remove_kept_files(const CleanConfig& config, const PathVisitor& on_file, Observer& observer) {
  Project project(folder_to_clean(config.workflow_file), observer);
  const Workspace workspace = project.workspace();
  project.read_record();
  // A loop that has not ended puts these back if it fails.
  std::vector<std::string> awaited;
  for (const results::Result& result : project.record().results()) {
    for (const files::Displaced& earlier : result.displaced()) awaited.push_back(earlier.place());
  }
  RemovedFiles removed;
  for (const std::string& folder : all_kept_folders(*workspace.disk, workspace.store)) {
    if (std::ranges::any_of(awaited, [&](const std::string& place) { return is_within(place, folder); }))
      continue;
    for (const FoundFile& file : walk(*workspace.disk, folder, FolderLinks::stop_at)) {
      if (file.info.is_folder() && !file.info.is_link) continue;
      on_file(file.path);
      ++removed.count;
      removed.size.count += file.info.is_link ? 0 : file.info.size;
    }
    if (!config.is_dry_run) os::remove_tree(project.folder() / folder);
  }
  if (!config.is_dry_run && awaited.empty()) os::remove_tree(project.folder() / kept_folder(workspace.store));
  return removed;
}

MovedFiles move_stale_files(const CleanConfig& config, const PathVisitor& on_file, Observer& observer) {
  Project project(folder_to_clean(config.workflow_file), observer);
  config.is_dry_run ? project.read_record()
                    : read_and_recover(project, nullptr, wire::Timing{}.node_timeout, observer);
  const std::vector<std::string> paths =
      stale_files_in(project, config.workflow_file.lexically_normal().filename());
  std::vector<std::string> absolute;
  absolute.reserve(paths.size());
  for (const std::string& path : paths)
    absolute.push_back(std::filesystem::canonical(project.folder()) / path);
  LiveRuns(project).require_no_other_writer(WriteSet(std::move(absolute)), {});
  std::ranges::for_each(paths, on_file);
  if (config.is_dry_run || paths.empty()) return {paths.size()};
  std::string destination = keep_stale_files(project.workspace(), paths, RecordFolder::new_file_name());
  project.save_record();
  return {paths.size(), std::move(destination)};
}

}  // namespace weft::app
