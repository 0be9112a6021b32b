#include "runtime/results/recording/result_writer.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "runtime/disk/hash.hpp"
#include "runtime/files/output_backup.hpp"
#include "runtime/record/lost_attempts.hpp"

namespace weft {

namespace {

using files::Dependency;
using results::Result;
using Planned = files::OutputPlan::Output;

Result::State state_after(Outcome outcome) {
  if (outcome == Outcome::success) return Result::SUCCEEDED;
  if (outcome == Outcome::declined) return Result::DECLINED;
  return outcome == Outcome::has_read ? Result::HAS_READ : Result::UNFINISHED;
}

/// Restores the files from before a loop that has failed. They swap places with the loop's own files, so the
/// loop starts over the next time.
void put_back_displaced(Disk& disk, Result& result) {
  std::set<std::string> restored;
  // If the loop has started over, a path has several entries, and the first is the original file.
  for (const files::Displaced& earlier : result.displaced()) {
    const std::string& path = earlier.state().path();
    if (!disk.stat(earlier.place()) || !restored.insert(path).second) continue;
    const std::string spare = earlier.place() + ".unfinished";
    const bool is_written = disk.stat(path) && disk.move(path, spare);
    disk.move(earlier.place(), path);
    if (is_written) disk.move(spare, earlier.place());
    for (files::Output& output : *result.mutable_outputs()) {
      auto& files = *output.mutable_files();
      const auto file =
          std::ranges::find(files, path, [](const files::FileState& any) { return any.path(); });
      if (file != files.end()) *file = earlier.state();
    }
    result.set_iterations(0);
  }
  result.clear_displaced();
}

/// An imported old run has no digest of a node-local file, so a remade one counts as the same.
void keep_unknown_versions(const Result& before, Result& result) {
  for (files::Output& output : *result.mutable_outputs()) {
    const files::Output* const lost = output_in(before, output.path());
    if (lost != nullptr && lost->version() == hash_text(0, output.path()))
      output.set_version(lost->version());
  }
}

void add_input(const std::string& path, bool is_pattern, bool is_required, bool has_writer,
               files::InputPlan& plan) {
  files::InputPlan::Input& input = *plan.add_inputs();
  input.set_path(path);
  input.set_is_pattern(is_pattern);
  input.set_is_required(is_required);
  input.set_has_writer(has_writer);
}

}  // namespace

files::InputPlan ResultWriter::input_plan_of(TaskId task) {
  const Workflow& workflow = results_->workflow();
  const Task& own = workflow.tasks[task];
  files::InputPlan plan;
  for (const Dependency& input : check_->changes().disk_inputs().of(task)) {
    if (input.kind() != Dependency::INPUT) continue;
    // A pattern's match is not required, or the node would wait for a file that was never meant to be
    // written.
    const bool is_matched =
        !own.declared_inputs.empty() && !results_->writers_of(input.name()).updaters.empty();
    add_input(input.name(), input.is_pattern(), !is_matched, false, plan);
    if (const files::FileState* const known = results_->record().last_seen(input.name()))
      *plan.add_known() = *known;
  }
  // A handler, or a task that starts without some parents, must do without the files that were not written.
  const bool needs_all = own.role == Role::work && !workflow.rules_of(task).may_start_without() &&
                         std::ranges::none_of(workflow.graph.parents(task), [&](const Edge& edge) {
                           return workflow.graph.edge_kinds(edge).has_any(EdgeKind::end | EdgeKind::failure);
                         });
  for (const DeclaredInput& input : own.declared_inputs)
    add_input(input.path, input.is_pattern, needs_all && !input.is_pattern, true, plan);
  for (const FileId id : own.declared_inputs.empty() ? std::span(own.inputs) : std::span<const FileId>()) {
    const File& file = workflow.files[id];
    if (file.writer && !is_node_local(file.path))
      add_input(file.path, false, needs_all && (*ends_)[*file.writer].has_succeeded(), true, plan);
  }
  add_named_before(task, plan);
  return plan;
}

void ResultWriter::add_named_before(TaskId task, files::InputPlan& plan) const {
  const Result* const earlier = results_->latest(task);
  if (earlier == nullptr) return;
  for (const Dependency& named : earlier->dependencies()) {
    if (named.kind() != Dependency::NAMED || named.version() == 0) continue;
    // A task that failed may not have got as far as changing the file.
    if (earlier->state() == Result::SUCCEEDED && earlier->command() == results_->signature(task).command)
      plan.add_unchanged_before(named.name());
    if (const files::FileState* const known = results_->record().last_seen(named.name()))
      *plan.add_known() = *known;
  }
}

Planned::Mode ResultWriter::mode_of(const File& output, bool keeps_outputs) {
  const Workflow& workflow = results_->workflow();
  if (workflow.graph.is_plain()) return keeps_outputs ? Planned::CONTINUE : Planned::REPLACE;
  // A driver's jobs have written its outputs before its attempt begins.
  if (output.writer && workflow.rules_of(*output.writer).capture == Capture::driver) return Planned::UPDATE;
  const std::vector<FileId>& makers = results_->writers_of(output.path).makers;
  if (output.is_updated) return makers.empty() ? Planned::UPDATE : Planned::CONTINUE;
  const bool is_of_earlier_iteration = std::ranges::any_of(makers, [&](FileId file) {
    const TaskId writer = workflow.files[file].writer.value_or(TaskId{});
    return writer < output.writer && workflow.tasks[writer].is_past && (*ends_)[writer].has_succeeded();
  });
  return keeps_outputs || is_of_earlier_iteration ? Planned::CONTINUE : Planned::REPLACE;
}

files::OutputPlan ResultWriter::output_plan_of(TaskId task, bool keeps_outputs) {
  const Workflow& workflow = results_->workflow();
  files::OutputPlan plan;
  plan.set_task(workflow.tasks[task].name);
  for (const FileId id : workflow.tasks[task].role == Role::work ? std::span(workflow.tasks[task].outputs)
                                                                 : std::span<const FileId>()) {
    const File& file = workflow.files[id];
    if (is_node_local(file.path)) continue;
    Planned& output = *plan.add_outputs();
    output.set_path(file.path);
    output.set_mode(mode_of(file, keeps_outputs));
    if (output.mode() == Planned::UPDATE) continue;
    add_own_files(results_->record(), results_->scope().workflow, results_->signature(task).key, output);
    list_present(results_->disk(), output);
  }
  return plan;
}

Result ResultWriter::result_at_start(TaskId task) {
  const Workflow& workflow = results_->workflow();
  const Signature& signature = results_->signature(task);
  Result result;
  result.set_key(signature.key);
  result.set_workflow(results_->scope().workflow);
  result.set_task(workflow.tasks[task].name);
  result.set_step(workflow.step_of(task).name);
  result.set_round(results_->scope().round);
  result.set_command(signature.command);
  result.set_setting(signature.setting);
  result.set_variables(signature.variables);
  for (const auto& variable : defining_variables(workflow, task))
    result.add_variable_digests(short_digest_of(variable));

  set_upstream(result, check_->upstream().items_of(task));
  DiskInputs& disk_inputs = check_->changes().disk_inputs();
  for (Dependency& input : disk_inputs.of(task)) {
    if (input.kind() == Dependency::OTHER_MATCHES)
      input.set_version(disk_inputs.version_of_others(input).digest);
    if (input.version() != 0) *result.add_dependencies() = std::move(input);
  }
  return result;
}

/// A mentioned file is not a dependency if it is temporary, or if a task has yet to write it. A command may
/// mention such a file just to remove it.
bool ResultWriter::is_dependency(const Dependency& named) {
  const auto may_change = [&](const File& file) {
    return file.is_temp || !(*ends_)[file.writer.value_or(TaskId{})].state;
  };
  if (named.kind() == Dependency::NAMED_FOLDER) {
    const IdVector<FileId, File>& files = results_->workflow().files;
    for (std::size_t& next = files_checked_[named.name()]; next < files.size(); ++next) {
      const File& file = files[static_cast<FileId>(next)];
      if (file.writer && is_within(file.path, named.name()) && may_change(file)) return false;
    }
  }
  if (named.kind() != Dependency::NAMED && named.kind() != Dependency::SCRIPT &&
      named.kind() != Dependency::NAMED_FOLDER)
    return true;
  bool can_change = false;
  results_->for_each_holder(named.name(), [&](const File& file) { can_change |= may_change(file); });
  return !can_change;
}

void ResultWriter::add_dependencies(const files::Observed& observed, const Result* earlier_iteration,
                                    Result& result) {
  for (const Dependency& dependency : observed.dependencies()) {
    if (!is_dependency(dependency)) continue;
    Dependency& added = *result.add_dependencies() = dependency;
    if (earlier_iteration == nullptr) continue;
    // The version that the loop began with counts, even if the user edited the file between two iterations.
    const auto first = std::ranges::find_if(earlier_iteration->dependencies(), [&](const Dependency& other) {
      return other.kind() == added.kind() && other.name() == added.name();
    });
    if (first != earlier_iteration->dependencies().end() && first->version() != 0)
      added.set_version(first->version());
  }
}

void ResultWriter::record_end(TaskId task, Start start, Outcome outcome, const files::Observed& observed,
                              const ExpansionInput& expansion_input) {
  static const Result kNone;
  Record& record = results_->record();
  for (const files::FileState& file : observed.seen()) record.see(file);
  for (const files::FileState& file : results_->digests().take_read()) record.see(file);
  const Result& before = results_->latest(task) == nullptr ? kNone : *results_->latest(task);
  const bool has_iterated = outcome == Outcome::again || outcome == Outcome::out_of_iterations;
  // A remake has failed and the old outputs are restored, so the earlier result is still valid.
  if (start.is_remake && outcome != Outcome::success && outcome != Outcome::declined && !has_iterated &&
      observed.outputs().empty())
    return record.end(start.attempt);

  Result& result = start.result;
  const std::uint64_t sequence = record.next_sequence();
  result.set_state(state_after(outcome));
  result.set_has_checkpoint((result.has_checkpoint() || observed.has_checkpoint()) &&
                            result.state() == Result::UNFINISHED && !has_iterated);
  result.set_ended(sequence);
  result.set_generation(start.starts_over || before.generation() == 0 ? sequence : before.generation());
  result.set_iterations(has_iterated ? start.iteration : start.iteration - 1);
  *result.mutable_expansion_input() = {expansion_input.begin(), expansion_input.end()};
  add_dependencies(observed, start.iteration > 1 ? &before : nullptr, result);
  result.set_executed(start.is_remake ? before.executed() : sequence);

  if (outcome == Outcome::success) {
    *result.mutable_outputs() = observed.outputs();
    result.set_written(sequence);
    if (start.is_remake) keep_unknown_versions(before, result);
    for (const files::Displaced& earlier : before.displaced()) {
      if (earlier.is_replaced()) results_->disk().remove(earlier.place());
    }
  } else {
    *result.mutable_outputs() = before.outputs();
    result.set_written(before.written());
    merge_outputs(observed, sequence, result);
    *result.mutable_displaced() = before.displaced();
    result.mutable_displaced()->MergeFrom(observed.displaced());
  }
  record.put(std::move(result), start.attempt);
}

void ResultWriter::record_failure(TaskId task) {
  Record& record = results_->record();
  const Result* const latest = results_->latest(task);
  const bool is_current = latest != nullptr && results_->is_of_this_round(*latest);
  if (is_current && latest->state() == Result::FAILED) return;
  // A lost remake leaves its checkpoint in the result of an earlier round.
  const bool has_checkpoint = latest != nullptr && latest->has_checkpoint();
  if (!has_checkpoint && (!is_current || latest->state() != Result::UNFINISHED))
    record_end(task, {result_at_start(task)}, Outcome::exit_status, {});
  Result failed = *results_->latest(task);
  failed.set_round(results_->scope().round);
  failed.set_state(Result::FAILED);
  if (!failed.has_checkpoint()) put_back_displaced(results_->disk(), failed);
  record.put(std::move(failed));
}

}  // namespace weft
