#include "runtime/record/lost_attempts.hpp"

#include <algorithm>
#include <set>

#include "base/paths.hpp"
#include "runtime/files/output_backup.hpp"

namespace weft {

namespace {

/// Finds the files written after `dead_since`, and adds them to the output's `present` so that they stay.
std::vector<FoundFile> take_later_files(const Disk& disk, std::int64_t dead_since,
                                        files::OutputPlan::Output& output) {
  std::set<std::string> present(output.present().begin(), output.present().end());
  std::vector<FoundFile> later = walk(disk, output.path(), FolderLinks::stop_at);
  std::erase_if(later, [&](const FoundFile& file) {
    return !file.info.is_file() || file.info.modified <= dead_since || present.contains(file.path);
  });
  for (const FoundFile& file : later) {
    output.add_present(file.path);
    for (std::string_view folder = parent_of(file.path);
         folder.size() >= output.path().size() && present.insert(std::string(folder) + '/').second;
         folder = parent_of(folder))
      output.add_present(std::string(folder) + '/');
  }
  return later;
}

/// A process that outlived its run may have written these files after all. As accepted files, they are moved
/// aside for the next attempt, and restored unless it writes them again.
void note_as_accepted(std::vector<files::FileState> states, const std::string& output_path,
                      results::Result& result) {
  auto& outputs = *result.mutable_outputs();
  const auto known =
      std::ranges::find(outputs, output_path, [](const files::Output& any) { return any.path(); });
  files::Output& output = known == outputs.end() ? *outputs.Add() : *known;
  output.set_path(output_path);
  output.set_is_folder(true);
  for (files::FileState& state : states) {
    state.set_origin(files::FileState::ACCEPTED);
    *output.add_files() = std::move(state);
  }
  std::sort(
      output.mutable_files()->begin(), output.mutable_files()->end(),
      [](const files::FileState& one, const files::FileState& other) { return one.path() < other.path(); });
}

/// Whether the outputs that the attempt went on with, instead of moving them aside, are as they were.
bool is_untouched(const results::Result& result, const files::Observed& observed) {
  const auto is_same = [](const files::FileState& one, const files::FileState& other) {
    return one.path() == other.path() && one.size() == other.size() && one.modified() == other.modified();
  };
  return std::ranges::all_of(observed.outputs(), [&](const files::Output& now) {
    return std::ranges::any_of(result.outputs(), [&](const files::Output& before) {
      return before.path() == now.path() && std::ranges::equal(before.files(), now.files(), is_same);
    });
  });
}

/// The program will go on from its checkpoint, and may append to what it has written.
std::vector<std::string> keep_with_checkpoint(const Workspace& workspace, const results::Began& began,
                                              results::Result result) {
  FileDigests digests(*workspace.disk);
  OutputBackup backup(*workspace.disk, digests, workspace.store, began.plan());
  files::Observed observed;
  observed.set_has_checkpoint(true);
  backup.keep_lost_iteration(observed);
  result.set_key(began.key());
  result.set_state(results::Result::UNFINISHED);
  result.set_has_checkpoint(true);
  result.mutable_displaced()->MergeFrom(observed.displaced());
  merge_outputs(observed, workspace.record->next_sequence(), result);
  workspace.record->put(std::move(result), began.plan().attempt());
  return backup.notes();
}

}  // namespace

std::uint64_t version_of_checkpoint(const Disk& disk, const results::Began& began) {
  const FileDigests digests(disk);
  std::uint64_t version = 0;
  for (const std::string& path : began.checkpoint()) {
    // The coordinator cannot wait for a large file to be read, so it is only sampled.
    for (const files::FileState& file : digests.states_of(files_of_input(disk, path, false), 0))
      version += share_of(file);
  }
  return version;
}

void add_own_files(const Record& record, const std::string& workflow, std::uint64_t key,
                   files::OutputPlan::Output& output) {
  for (const auto& [result, file] : record.owners_under(output.path())) {
    if (file->path() == output.path() || result->key() == key || result->workflow() == workflow)
      *output.add_own() = *file;
  }
}

void merge_outputs(const files::Observed& observed, std::uint64_t sequence, results::Result& result) {
  for (const files::Output& output : observed.outputs()) {
    auto& known = *result.mutable_outputs();
    const auto same = std::ranges::find(
        known, output.path(), [](const files::Output& any) -> const std::string& { return any.path(); });
    (same == known.end() ? *known.Add() : *same) = output;
    result.set_written(sequence);
  }
}

std::vector<std::string> undo_lost_attempt(const Workspace& workspace, const std::string& attempt,
                                           std::int64_t dead_since) {
  Record& record = *workspace.record;
  results::Began began = record.open_attempts().at(attempt).began;
  const results::Result* const earlier = record.find(began.key());
  for (files::OutputPlan::Output& output : *began.mutable_plan()->mutable_outputs())
    add_own_files(record, earlier == nullptr ? "" : earlier->workflow(), began.key(), output);

  results::Result result = earlier == nullptr ? results::Result() : *earlier;
  if (const std::uint64_t version = version_of_checkpoint(*workspace.disk, began);
      version != 0 && version != began.checkpoint_version())
    return keep_with_checkpoint(workspace, began, std::move(result));

  FileDigests digests(*workspace.disk);
  bool has_later_files = false;
  for (files::OutputPlan::Output& output : *began.mutable_plan()->mutable_outputs()) {
    if (dead_since == INT64_MAX || output.mode() != files::OutputPlan::Output::REPLACE) continue;
    const std::vector<FoundFile> later = take_later_files(*workspace.disk, dead_since, output);
    if (!later.empty()) note_as_accepted(digests.states_of(later), output.path(), result);
    has_later_files |= !later.empty();
  }
  OutputBackup backup(*workspace.disk, digests, workspace.store, began.plan());
  files::Observed observed;
  // The user may have changed these files since, so they are kept until `weft clean`.
  backup.put_back(KeptFiles::Kind::lasting, observed);
  if (!has_later_files && (earlier == nullptr || observed.outputs().empty())) {
    record.end(attempt);
  } else {
    result.set_key(began.key());
    if (result.state() == results::Result::SUCCEEDED && !is_untouched(result, observed)) {
      result.set_state(results::Result::UNFINISHED);
      result.clear_iterations();
    }
    merge_outputs(observed, record.next_sequence(), result);
    record.put(std::move(result), attempt);
  }
  return backup.notes();
}

std::vector<std::string> keep_forgotten_asides(const Workspace& workspace) {
  std::vector<std::string> notes;
  const std::string folder = aside_folder(workspace.store);
  for (const std::string& name : workspace.disk->names_in(folder)) {
    if (remove_empty_folders(*workspace.disk, path_in(folder, name))) continue;
    KeptFiles kept(*workspace.disk, workspace.store, "unknown", name);
    notes.push_back("an output that a lost task had moved aside is kept as " +
                    kept.keep(path_in(folder, name), "output", folder));
  }
  return notes;
}

}  // namespace weft
