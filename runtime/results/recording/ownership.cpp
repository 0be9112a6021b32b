#include "runtime/results/recording/ownership.hpp"

#include <functional>
#include <map>
#include <ranges>
#include <set>

#include "base/paths.hpp"
#include "runtime/files/file_digests.hpp"
#include "runtime/files/kept_files.hpp"

namespace weft {

namespace {

/// Groups paths by the key of the result that holds them.
using OwnedPaths = std::map<std::uint64_t, std::set<std::string>>;

/// `revise` gives a file's new state, or nothing to remove the file from the result.
results::Result with_files_revised(
    results::Result result, const std::set<std::string>& paths,
    const std::function<std::optional<files::FileState>(const files::FileState&, const files::Output&)>&
        revise) {
  for (files::Output& output : *result.mutable_outputs()) {
    const files::Output before = output;
    output.clear_files();
    for (const files::FileState& file : before.files()) {
      const auto now = paths.contains(file.path()) ? revise(file, before) : file;
      output.set_version(output.version() - share_of(file) + (now ? share_of(*now) : 0));
      if (now) *output.add_files() = *now;
    }
  }
  return result;
}

}  // namespace

std::size_t accept_files(const Workspace& workspace, const std::vector<std::string>& paths) {
  OwnedPaths owned;
  std::size_t count = 0;
  for (const std::string& path : paths) {
    for (const auto& [result, file] : workspace.record->owners_under(path))
      count += owned[result->key()].insert(file->path()).second ? 1 : 0;
  }
  FileDigests digests(*workspace.disk);
  const auto adopt = [&](const files::FileState& file,
                         const files::Output& output) -> std::optional<files::FileState> {
    const auto info = workspace.disk->stat(file.path());
    // The user may remove a file from an output folder, but a missing declared output must still be noticed.
    if (!info) return workspace.disk->stat(output.path()) ? std::nullopt : std::optional(file);
    files::FileState now =
        digests.is_unchanged(file, *info) ? file : digests.states_of({{file.path(), *info}}).front();
    now.set_origin(file.origin() == files::FileState::USER ? file.origin() : files::FileState::ACCEPTED);
    return now;
  };
  for (const auto& [key, own] : owned)
    workspace.record->put(with_files_revised(*workspace.record->find(key), own, adopt));
  return count;
}

std::string keep_stale_files(const Workspace& workspace, const std::vector<std::string>& paths,
                             const std::string& name) {
  KeptFiles kept(*workspace.disk, workspace.store, "stale", name);
  OwnedPaths owned;
  for (const std::string& path : paths) {
    if (const auto owner = workspace.record->owner_of(path)) owned[owner->result->key()].insert(path);
    kept.keep(path, path, path);
  }
  for (const auto& [key, moved] : owned) {
    results::Result result =
        with_files_revised(*workspace.record->find(key), moved,
                           [](const files::FileState&, const files::Output&) { return std::nullopt; });
    // An empty folder that stayed would be stale too.
    for (const files::Output& output : result.outputs()) {
      if (output.is_folder()) remove_empty_folders(*workspace.disk, output.path());
    }
    if (result.state() == results::Result::SUCCEEDED) result.set_state(results::Result::UNFINISHED);
    workspace.record->put(std::move(result));
  }
  return kept.description();
}

}  // namespace weft
