#include "runtime/results/output_check.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace weft {

namespace {

using results::Result;

struct Mismatch {
  std::string path;
  bool is_missing = false;
};

/// Within one run, a later task may have changed a file on purpose. So without `needs_content`, a file only
/// counts as changed if it is missing or has become empty, as after a power cut.
std::optional<Mismatch> first_mismatch(TaskResults& results, const files::Output& output,
                                       bool needs_content) {
  if (output.is_folder() && !results.disk().stat(output.path())) return Mismatch{output.path(), true};
  for (const files::FileState& file : output.files()) {
    const auto now = results.disk().stat(file.path());
    const bool is_emptied = now && now->is_file() && now->size == 0 && file.size() > 0;
    if (!now || is_emptied || (needs_content && !results.digests().is_unchanged(file, *now)))
      return Mismatch{file.path(), !now};
  }
  return std::nullopt;
}

/// Whether the writer of one of these files has run since the result was made.
bool is_written_later(const TaskResults& results, const std::vector<FileId>& files, const Result& result) {
  return std::ranges::any_of(files, [&](FileId id) {
    const File& file = results.workflow().files[id];
    const Result* const other = results.latest(file.writer.value_or(TaskId{}));
    return other != nullptr && (file.is_updated ? other->ended() : other->written()) > result.ended();
  });
}

std::string fault_of(const Mismatch& mismatch) {
  return fmt::format(fmt::runtime(mismatch.is_missing ? "its output '{}' is missing"
                                                      : "its output '{}' is not as it left it"),
                     mismatch.path);
}

void check_one(TaskResults& results, FileId id, const files::Output& output, const Result& result,
               OutputCheck& check) {
  const IdVector<FileId, File>& files = results.workflow().files;
  if (files[id].is_updated) {
    const std::vector<FileId>& makers = results.writers_of(output.path()).makers;
    // It is the user's own file, which they may change as they like.
    if (makers.empty()) {
      if (!output.files().empty() && !results.disk().stat(output.path()))
        check.fault = fault_of({output.path(), true});
      return;
    }
    if (is_written_later(results, makers, result))
      check.fault = fmt::format("'{}', which it updates, was made afresh", output.path());
  }
  const auto mismatch =
      check.fault.empty() ? first_mismatch(results, output, !results.is_of_this_round(result)) : std::nullopt;
  if (!mismatch) return;

  const TaskResults::Writers& writers = results.writers_of(output.path());
  const bool is_temp =
      std::ranges::any_of(writers.makers, [&](FileId maker) { return files[maker].is_temp; });
  const bool may_go = is_temp || results.is_of_this_round(result);
  if ((may_go && (mismatch->is_missing || results.is_of_this_round(result))) ||
      is_written_later(results, writers.makers, result) ||
      is_written_later(results, writers.updaters, result)) {
    check.lost.push_back(id);
  } else {
    check.fault = fault_of(*mismatch);
  }
}

}  // namespace

OutputCheck check_outputs(TaskResults& results, TaskId task, const Result& result, const IsSaved& is_saved,
                          bool is_past) {
  const Workflow& workflow = results.workflow();
  const std::vector<FileId>& outputs = workflow.tasks[task].outputs;
  OutputCheck check;
  for (std::size_t position = 0; position < outputs.size() && check.fault.empty(); ++position) {
    const File& file = workflow.files[outputs[position]];
    const files::Output* const output = output_in(result, file.path, position);
    if (is_node_local(file.path)) {
      if (!is_saved(file, result)) check.lost.push_back(outputs[position]);
    } else if (output == nullptr) {
      check.fault = fault_of({file.path, true});
    } else if (const auto owner = is_past ? results.record().owner_of(file.path) : std::nullopt;
               !owner || owner->result == &result) {
      check_one(results, outputs[position], *output, result, check);
    }
  }
  return check;
}

bool are_outputs_present(const Disk& disk, const Result& result) {
  return std::ranges::all_of(result.outputs(), [&](const files::Output& output) {
    return output.files().empty() || disk.stat(output.path());
  });
}

}  // namespace weft
