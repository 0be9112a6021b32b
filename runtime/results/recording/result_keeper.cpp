#include "runtime/results/recording/result_keeper.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "runtime/command/command_text.hpp"
#include "runtime/disk/hash.hpp"
#include "runtime/files/kept_files.hpp"
#include "runtime/record/lost_attempts.hpp"
#include "runtime/results/loop_iterations.hpp"
#include "runtime/results/recording/refusals.hpp"

namespace weft {

namespace {

using results::Result;

/// A task that is to remake an output does not count as ended yet.
TaskEnds ends_of_up_to_date(const Decisions& decisions) {
  TaskEnds ends = decisions.ends;
  for (const TaskId task : ends.ids()) {
    if (!decisions.is_up_to_date(task)) ends[task] = {};
  }
  return ends;
}

/// Under --only, a task that can do without an input may start although its writer has never run.
void add_inputs_never_made(TaskResults& results, TaskId task, std::vector<std::string>& paths) {
  if (results.scope().choices.only.empty()) return;
  for (const FileId id : results.workflow().inputs_of(task)) {
    const File& file = results.workflow().files[id];
    if (file.writer && results.selection().is_left_out(*file.writer) && !results.disk().stat(file.path))
      paths.push_back(file.path);
  }
}

/// Says which output that belongs to a checkpoint is gone, or gives an empty string.
std::string lost_unfinished_output(const TaskResults& results, TaskId task, const Result& result) {
  for (const FileId id : results.workflow().tasks[task].outputs) {
    const File& file = results.workflow().files[id];
    const files::Output* const output = file.is_updated ? nullptr : output_in(result, file.path);
    if (output != nullptr && !output->files().empty() && !results.disk().stat(file.path))
      return fmt::format("its unfinished output '{}' is gone", file.path);
  }
  return {};
}

}  // namespace

ResultKeeper::ResultKeeper(const Resumption& start, journal::Medium& file, Options options)
    : start_(&start),
      results_(&start.results()),
      file_(&file),
      options_(std::move(options)),
      ends_(ends_of_up_to_date(start.decisions())),
      check_(*results_, ends_, RerunAssumptions().is_saved),
      writer_(*results_, ends_, check_),
      stale_(*results_, ends_),
      checks_(start, ends_, check_, stale_),
      temp_(*results_, ends_) {
  for (const Result& result : start.decisions().taken_over) results_->record().put(result);
}

/// A task that starts without one of its writers must not find that writer's output from an earlier run.
void ResultKeeper::move_away_unwritten_inputs(TaskId task, const std::string& attempt) {
  const Workflow& workflow = results_->workflow();
  KeptFiles kept(results_->disk(), results_->workspace().store, workflow.tasks[task].name, attempt);
  for (const FileId id : workflow.own_inputs(task)) {
    const File& file = workflow.files[id];
    const TaskId writer = file.writer.value_or(task);
    if (!results_->is_known_by_writer(file) || ends_[writer].state || is_node_local(file.path)) continue;
    for (const auto& [result, state] : results_->record().owners_under(file.path)) {
      const auto now = results_->disk().stat(state->path());
      const bool is_old = now && !now->is_folder() && state->origin() == files::FileState::TASK &&
                          now->modified == state->modified();
      if (is_old && !running_.contains(writer) && !results_->is_of_this_round(*result))
        kept.keep(state->path(), state->path(), file.path);
    }
  }
}

/// A program would go on from the old state, and give the old inputs' result.
bool ResultKeeper::check_checkpoint(TaskId task, const std::string& attempt) {
  const Workflow& workflow = results_->workflow();
  const Result* const latest = results_->latest(task);
  const bool has_own_signal = workflow.step_of(task).checkpoint().is_set();
  if (latest == nullptr || (!latest->has_checkpoint() && !has_own_signal)) return false;
  std::string reason = check_.reason_to_start_over(task);
  if (reason.empty() && latest->has_checkpoint()) reason = lost_unfinished_output(*results_, task, *latest);
  const auto is_saved = [&](FileId id) {
    return workflow.files[id].is_updated && results_->disk().stat(workflow.files[id].path);
  };
  // The user or the program may have removed the checkpoint, and the program then starts over.
  if (reason.empty())
    return latest->has_checkpoint() && std::ranges::any_of(workflow.tasks[task].outputs, is_saved);
  KeptFiles kept(results_->disk(), results_->workspace().store, workflow.tasks[task].name,
                 attempt + "-checkpoint");
  for (const FileId id :
       has_own_signal ? std::span(workflow.tasks[task].outputs) : std::span<const FileId>()) {
    const File& file = workflow.files[id];
    if (!is_saved(id)) continue;
    const TaskResults::Writers& writers = results_->writers_of(file.path);
    if (writers.makers.empty() && writers.updaters.size() == 1) kept.keep(file.path, file.path, file.path);
  }
  if (const std::string where = kept.description(); !where.empty())
    notes_[task] = {fmt::format("it started over, as {}; its old checkpoint {}", reason, where)};
  return false;
}

std::string ResultKeeper::refusal_for(TaskId task) {
  const Workflow& workflow = results_->workflow();
  for (const FileId id :
       workflow.tasks[task].role == Role::subworkflow_end && !workflow.expansions.contains(task)
           ? std::span(workflow.tasks[task].outputs)
           : std::span<const FileId>()) {
    const auto before = outer_outputs_.extract(workflow.files[id].path);
    const auto now = before ? results_->disk().stat(before.key()) : std::nullopt;
    if (now && now->is_unwritten_since(before.mapped()))
      return fmt::format("none of its tasks wrote its output '{}'; the file is from before", before.key());
  }
  if (std::string refusal = refusal_for_outputs(*results_, task, options_.protected_paths); !refusal.empty())
    return refusal;
  const std::vector<std::string> stale = stale_.read_by(task);
  return stale.empty() ? "" : stale_input_message(workflow, stale);
}

/// The parts of one try share a number, even across a resume. New numbers count up from a random start,
/// because runs know nothing of each other. They fit an int, as users take them for seeds.
std::uint32_t ResultKeeper::cluster_for(TaskId task) const {
  const Workflow& workflow = results_->workflow();
  const DagPart part = workflow.rules_of(task).dag_part;
  if (part == DagPart::none) return 0;
  const bool goes_on = part == DagPart::job || part == DagPart::body || part == DagPart::post;
  const EdgeKind from_own_try = part == DagPart::job ? EdgeKind::head : EdgeKind::input;
  for (const Edge& edge : goes_on ? workflow.graph.parents(task) : std::span<const Edge>()) {
    if (!workflow.graph.edge_kinds(edge).has_any(from_own_try)) continue;
    const Result* const earlier = results_->latest(edge.parent);
    if (earlier != nullptr && earlier->cluster() != 0) return earlier->cluster();
  }
  constexpr std::uint64_t kHighest = std::numeric_limits<int>::max();
  return static_cast<std::uint32_t>(1 + (((hash_text(0, options_.name) % kHighest) + attempts_) % kHighest));
}

ResultWriter::Start& ResultKeeper::note_start(TaskId task, std::string attempt, int iteration) {
  ResultWriter::Start& start =
      running_[task] = {writer_.result_at_start(task), std::move(attempt), iteration};
  start.starts_over = !results_->scope().resumes || results_->workflow().rules_of(task).loops() ||
                      start_->restarts().contains(results_->signature(task).family);
  return start;
}

std::string ResultKeeper::next_attempt_name() { return fmt::format("{}.{}", options_.name, ++attempts_); }

ResultKeeper::AttemptPlan ResultKeeper::plan_for(TaskId task, const ResultWriter::Start& start) {
  const bool keeps_outputs = start.iteration > 1 || start.result.has_checkpoint();
  AttemptPlan plan{writer_.input_plan_of(task), writer_.output_plan_of(task, keeps_outputs),
                   start.iteration == 1 ? refusal_for(task) : "", stale_.left_out_for(task)};
  plan.outputs.set_attempt(start.attempt);
  add_inputs_never_made(*results_, task, plan.stale_matches);
  return plan;
}

ResultKeeper::AttemptPlan ResultKeeper::begin_attempt(WholeTaskId whole, int iteration, bool saves_state,
                                                      results::Placement placement) {
  const TaskId task = whole.index;
  const Workflow& workflow = results_->workflow();
  const Role role = workflow.tasks[task].role;
  ResultWriter::Start& start = note_start(task, next_attempt_name(), iteration);
  start.is_remake = role == Role::work && (ends_[task].has_succeeded() || checks_.is_remake(task));
  if (workflow.rules_of(task).may_start_without()) move_away_unwritten_inputs(task, start.attempt);
  start.result.set_has_checkpoint(role == Role::work && check_checkpoint(task, start.attempt));
  AttemptPlan plan = plan_for(task, start);
  // The tasks of several sub-workflows may prepare the same software, and the round lets them do so once.
  if (prepares_software(workflow, task) && results_->selection().is_forced(task))
    plan.variables.emplace_back("WEFT_FORCED", fmt::format("{:x}", results_->scope().round));
  start.result.set_cluster(cluster_for(task));
  if (start.result.cluster() != 0)
    plan.variables.emplace_back("WEFT_CONDOR_CLUSTER", std::to_string(start.result.cluster()));

  results::Began began;
  began.set_key(results_->signature(task).key);
  began.set_is_remake(start.is_remake);
  began.set_continues_loop(iteration > 1);
  began.set_cluster(start.result.cluster());
  *began.mutable_placement() = std::move(placement);
  *began.mutable_plan() = plan.outputs;
  for (const FileId id : workflow.tasks[task].outputs) {
    if (saves_state && workflow.files[id].is_updated) began.add_checkpoint(workflow.files[id].path);
  }
  began.set_checkpoint_version(version_of_checkpoint(results_->disk(), began));
  // Without a sync, a power cut could leave the earlier result describing half-written files, or part a
  // checkpoint from its outputs.
  must_sync_ |= start.is_remake || !began.checkpoint().empty();
  bool is_in_place = false;
  for (files::OutputPlan::Output& output : *began.mutable_plan()->mutable_outputs()) {
    // A power cut must not lose track of a file of the user's that is moved aside.
    must_sync_ |= output.present_size() > output.own_size();
    is_in_place |= output.mode() != files::OutputPlan::Output::REPLACE;
    output.clear_own();
  }
  // This lets a resume know whose work the file holds, even if the attempt is lost.
  if (is_in_place && iteration == 1 && !start.is_remake)
    writer_.record_end(task, {start.result}, Outcome::stopped, {});
  if (const Result* const before = results_->latest(task)) states_before_[task] = before->state();
  results_->record().begin(std::move(began));
  return plan;
}

std::pair<ResultKeeper::SecondAttempt, ResultKeeper::AttemptPlan> ResultKeeper::plan_second_attempt(
    WholeTaskId whole, results::Placement placement) {
  SecondAttempt second{running_.at(whole.index), open_attempt(whole)};
  second.start.result = writer_.result_at_start(whole.index);
  second.start.attempt = next_attempt_name();
  AttemptPlan plan = plan_for(whole.index, second.start);
  *second.began.mutable_plan() = plan.outputs;
  *second.began.mutable_placement() = std::move(placement);
  second.began.clear_patience_seconds();
  return {std::move(second), std::move(plan)};
}

void ResultKeeper::open_second_attempt(WholeTaskId whole, SecondAttempt second) {
  running_[whole.index] = std::move(second.start);
  results_->record().begin(std::move(second.began));
}

const results::Began& ResultKeeper::open_attempt(WholeTaskId whole) const {
  return results_->record().open_attempts().at(running_.at(whole.index).attempt).began;
}

void ResultKeeper::grant_patience(WholeTaskId whole, Seconds patience) {
  results_->record().grant_patience(running_.at(whole.index).attempt, patience.count());
  // Whoever undoes the attempt after a power cut must know how long to wait.
  must_sync_ = true;
}

std::vector<ResultKeeper::Inherited> ResultKeeper::inherited_attempts() const {
  std::vector<Inherited> attempts;
  std::map<std::string, std::size_t> by_task;
  for (const std::string& name : start_->inherited_attempts()) {
    const results::Began& began = results_->record().open_attempts().at(name).began;
    by_task[began.plan().task()] = attempts.size();
    attempts.push_back({began});
  }
  for (const TaskId task : results_->workflow().tasks.ids()) {
    const auto found = by_task.find(results_->workflow().tasks[task].name);
    if (found != by_task.end() && attempts[found->second].began.key() == results_->signature(task).key)
      attempts[found->second].task = WholeTaskId{task};
  }
  return attempts;
}

void ResultKeeper::adopt(WholeTaskId whole, const results::Began& began) {
  const TaskId task = whole.index;
  ResultWriter::Start& start =
      note_start(task, began.plan().attempt(), std::max(began.placement().iteration(), 1));
  start.is_remake = began.is_remake();
  start.result.set_cluster(began.cluster());
  const Result* const latest = results_->latest(task);
  start.result.set_has_checkpoint(latest != nullptr && latest->has_checkpoint());
}

void ResultKeeper::discard(const std::string& attempt) {
  options_.kill_attempts({attempt});
  check_.changes().clear_cache();
  undo_lost_attempt(results_->workspace(), attempt);
}

bool ResultKeeper::has_inherited_result(WholeTaskId whole, bool is_under_way) {
  const TaskId task = whole.index;
  const Result* const result = results_->usable(task);
  if (start_->decisions().by_task[task].kind != RerunDecision::Kind::remakes || result == nullptr)
    return false;
  const bool is_of_this_round = results_->is_of_this_round(*result);
  if (is_under_way) return is_of_this_round;
  const ResultCheck::Finding finding = check_.examine(task);
  return finding.change.empty() && finding.outputs.fault.empty() &&
         std::ranges::all_of(finding.outputs.lost, [&](FileId id) {
           const File& file = results_->workflow().files[id];
           return (file.is_temp && is_of_this_round) || is_node_local(file.path);
         });
}

std::uint64_t ResultKeeper::version_of_output(WholeTaskId whole, const std::string& path) const {
  const Result* const result = results_->latest(whole.index);
  const files::Output* const output = result == nullptr ? nullptr : output_in(*result, path);
  return output == nullptr ? 0 : output->version();
}

std::uint64_t ResultKeeper::version_of_inputs(WholeTaskId whole) {
  const TaskId task = whole.index;
  const Workflow& workflow = results_->workflow();
  const Signature& signature = results_->signature(task);
  std::uint64_t version = signature.command + signature.variables + sum_of(check_.upstream().items_of(task));
  for (const FileId id : workflow.inputs_of(task)) {
    const File& file = workflow.files[id];
    if (file.writer || workflow.step_of(task).batch->path.ends_with('/' + file.path) ||
        workflow.step_of(task).batch->path == file.path)
      continue;
    // The coordinator cannot wait for a large file to be read, so it is only sampled.
    for (const files::FileState& state :
         results_->digests().states_of(files_of_input(results_->disk(), file.path, file.is_pattern), 0))
      version += share_of(state);
  }
  return version;
}

void ResultKeeper::on_attempts_lost(const std::vector<WholeTaskId>& tasks) {
  std::set<std::string> attempts;
  for (const WholeTaskId task : tasks) attempts.insert(running_.at(task.index).attempt);
  if (!attempts.empty()) options_.kill_attempts(attempts);
}

std::vector<std::string> ResultKeeper::end_attempt(WholeTaskId whole, Outcome outcome,
                                                   const files::Observed* observed,
                                                   const ExpansionInput& expansion_input) {
  const TaskId task = whole.index;
  auto running = running_.extract(task);
  states_before_.erase(task);
  if (!running) return {};
  check_.changes().clear_cache();
  if (observed == nullptr) return undo_lost_attempt(results_->workspace(), running.mapped().attempt);
  if (running.mapped().is_remake) check_.upstream().forget_joins();
  writer_.record_end(task, std::move(running.mapped()), outcome, *observed, expansion_input);
  auto notes = notes_.extract(task);
  return notes ? std::move(notes.mapped()) : std::vector<std::string>();
}

void ResultKeeper::on_attempt_returned(WholeTaskId whole) {
  const TaskId task = whole.index;
  const std::string attempt = running_.extract(task).mapped().attempt;
  const auto before = states_before_.extract(task);
  if (!before || before.mapped() == results_->latest(task)->state()) return results_->record().end(attempt);
  Result result = *results_->latest(task);
  result.set_state(before.mapped());
  results_->record().put(std::move(result), attempt);
}

void ResultKeeper::on_ended(WholeTaskId whole, TaskState state) {
  const TaskId task = whole.index;
  if (state == TaskState::failed) writer_.record_failure(task);
  // A task that was to remake a lost file, and never began, keeps its result.
  if (!ends_[task].has_succeeded() || state == TaskState::failed)
    ends_[task] = check_.upstream().end_of(task, state);
  stale_.on_ended(task);
  temp_.on_ended(task);
  checks_.on_ended(task);
}

void ResultKeeper::on_revived(WholeTaskId whole) {
  ends_[whole.index] = {};
  check_.upstream().forget_joins();
}

void ResultKeeper::note_outer_outputs(TaskId end_task) {
  const Workflow& workflow = results_->workflow();
  const Result* const reader = results_->latest(reader_before(workflow, end_task));
  // Unless the sub-workflow starts over, the file may come from one of its tasks that is up to date.
  if (reader == nullptr || reader->generation() != reader->ended()) return;
  for (const FileId id : workflow.tasks[end_task].outputs) {
    const File& file = workflow.files[id];
    const auto info = file.is_updated || !results_->writers_of(file.path).makers.empty()
                          ? std::nullopt
                          : results_->disk().stat(file.path);
    if (info && info->is_file()) outer_outputs_[file.path] = *info;
  }
}

void ResultKeeper::on_grown() {
  const Workflow& workflow = results_->workflow();
  const std::size_t first = ends_.size();
  results_->take_new_tasks();
  ends_.resize(workflow.tasks.size());
  check_.upstream().forget_joins();
  stale_.on_grown();
  temp_.count_readers();
  for (std::size_t index = first; index < workflow.tasks.size(); ++index) {
    const auto task = static_cast<TaskId>(index);
    if (workflow.tasks[task].role == Role::subworkflow_end && !workflow.expansions.contains(task))
      note_outer_outputs(task);
  }
}

void ResultKeeper::commit() {
  if (results_->record().has_unwritten()) file_->append(results_->record().take_unwritten());
  if (std::exchange(must_sync_, false)) file_->sync();
}

void ResultKeeper::finish(bool has_succeeded) {
  std::vector<WholeTaskId> open;
  open.reserve(running_.size());
  for (const auto& [task, start] : running_) {
    if (open_attempt({task}).patience_seconds() == 0) open.push_back({task});
  }
  on_attempts_lost(open);
  for (const WholeTaskId task : open) end_attempt(task, Outcome::stopped, nullptr, {});
  // The tasks that were left out may still need temporary files, and keep their results.
  if (has_succeeded && !results_->selection().leaves_any_out()) {
    temp_.remove_all();
    const auto is_there = [&](const files::Output& output) {
      return !output.files().empty() && results_->disk().stat(output.path());
    };
    for (const std::uint64_t key : stale_.dropped_results()) {
      const Result& result = *results_->record().find(key);
      if (!results_->task_of(result) && std::ranges::none_of(result.outputs(), is_there))
        results_->record().forget(key);
    }
  }
  must_sync_ = true;
  commit();
}

}  // namespace weft
