#include "weft/record/lost_attempts.hpp"

#include <algorithm>

#include "weft/files/output_backup.hpp"
#include "weft/model/paths.hpp"

namespace weft {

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

std::vector<std::string> undo_lost_attempt(const Workspace& workspace, const std::string& attempt) {
  Record& record = *workspace.record;
  results::Began began = record.open_attempts().at(attempt).began;
  const results::Result* const earlier = record.find(began.key());
  for (files::OutputPlan::Output& output : *began.mutable_plan()->mutable_outputs())
    add_own_files(record, earlier == nullptr ? "" : earlier->workflow(), began.key(), output);

  FileDigests digests(*workspace.disk);
  OutputBackup backup(*workspace.disk, digests, workspace.store, began.plan());
  files::Observed observed;
  // The user may have changed these files since, so none of them is ever removed unasked.
  backup.put_back(KeptFiles::Kind::lasting, observed);
  if (earlier == nullptr || observed.outputs().empty()) {
    record.end(attempt);
  } else {
    results::Result result = *earlier;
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
