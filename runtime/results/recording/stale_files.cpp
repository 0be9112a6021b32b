#include "runtime/results/recording/stale_files.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/paths.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "runtime/command/task_commands.hpp"

namespace weft {

using results::Result;

namespace {

/// For a step inside a sub-workflow, this looks for the outermost step that contains it.
bool has_step(const Workflow& workflow, std::string_view name) {
  return std::ranges::count(workflow.steps, name.substr(0, name.find('/')), &Step::name) > 0;
}

void add_files_of(const Result& result, std::set<std::string>& paths) {
  for (const files::Output& output : result.outputs()) {
    for (const files::FileState& file : output.files()) paths.insert(file.path());
  }
}

/// Gives those of the paths that the input covers.
std::vector<std::string> matches_in(const std::set<std::string>& paths, const DeclaredInput& input) {
  std::string start(input.is_pattern ? fixed_start_of(input.path) : input.path);
  if (input.path == ".") start.clear();
  std::vector<std::string> matches;
  for (auto path = paths.lower_bound(start); path != paths.end() && path->starts_with(start); ++path) {
    if (input.covers(*path)) matches.push_back(*path);
  }
  return matches;
}

}  // namespace

StaleFiles::StaleFiles(TaskResults& results, const TaskEnds& ends)
    : results_(&results), ends_(&ends), last_earlier_sequence_(results.record().next_sequence()) {
  std::map<std::string_view, std::vector<std::uint64_t>> unmatched;
  std::set<std::string_view> sharing_tasks;
  for (const Result& result : results.record().results()) {
    const std::optional<TaskId> task = results.task_of(result);
    if (!task) unmatched[result.workflow()].push_back(result.key());
    if (task) sharing_tasks.insert(result.workflow());
    if (task && ends[*task].state && !ends[*task].has_succeeded()) add_files_of(result, candidates_);
  }
  for (const auto& [workflow, keys] : unmatched) {
    if (workflow != results.scope().workflow && !sharing_tasks.contains(workflow)) continue;
    // The workflows share a task, so this one is a copy of the other if that still exists, and else its new
    // name.
    const bool is_copy = workflow != results.scope().workflow && results.disk().stat(std::string(workflow));
    for (const std::uint64_t key : keys) {
      const Result& result = *results.record().find(key);
      const bool is_of_other_step = is_copy && !has_step(results.workflow(), result.step());
      is_of_other_step ? add_files_of(result, of_other_steps_) : unmatched_.push_back(key);
    }
  }
}

void StaleFiles::on_grown() {
  is_classified_ = false;
  gathering_inputs_.clear();
}

void StaleFiles::on_ended(TaskId task) {
  if ((*ends_)[task].state == TaskState::cancelled) return;
  if (results_->workflow().tasks[task].role != Role::work) is_classified_ = false;
  const Result* const result = (*ends_)[task].has_succeeded() ? nullptr : results_->latest(task);
  if (result != nullptr) add_files_of(*result, candidates_);
}

void StaleFiles::classify_unmatched() {
  if (std::exchange(is_classified_, true) || unmatched_.empty()) return;
  const Workflow& workflow = results_->workflow();
  std::set<std::string_view> unread;
  for (const auto& [task, expansion] : workflow.expansions) {
    if (!(*ends_)[task].state) unread.insert(workflow.step_of(task).name);
  }
  std::erase_if(unmatched_, [&](std::uint64_t key) {
    const Result* const result = results_->record().find(key);
    if (result == nullptr || results_->task_of(*result)) return true;
    for (std::string_view step = result->step(); !step.empty(); step = parent_of(step)) {
      if (unread.contains(step)) return false;
    }
    add_files_of(*result, candidates_);
    dropped_.push_back(key);
    return true;
  });
}

bool StaleFiles::is_stale(const std::string& path, TaskId reader, bool is_declared) {
  const auto owner = results_->record().owner_of(path);
  if (!owner || owner->result->written() > last_earlier_sequence_ ||
      (owner->file->origin() != files::FileState::TASK && owner->file->origin() != files::FileState::MIXED))
    return false;
  const std::optional<TaskId> writer = results_->task_of(*owner->result);
  const std::optional<TaskState> end = writer ? (*ends_)[*writer].state : TaskState::skipped;
  // A handler may well look at what the failed task left the last time.
  if (!end || end == TaskState::succeeded || (!is_declared && end != TaskState::skipped)) return false;
  const Workflow& workflow = results_->workflow();
  if (!is_declared && owner->result->task() == workflow.tasks[reader].name) return false;

  bool is_taken_over = false;
  results_->for_each_holder(path, [&](const File& file) {
    const TaskId other = file.writer.value_or(reader);
    const std::optional<TaskState> state = (*ends_)[other].state;
    const bool holds_it =
        !state || (state == TaskState::succeeded && owner->file->kind() == files::FileState::FOLDER);
    is_taken_over |= holds_it || (file.is_updated && results_->writers_of(file.path).makers.empty());
  });
  const auto info = is_taken_over ? std::nullopt : results_->disk().stat(path);
  // A file that a handler has written in the failed task's place belongs to this run.
  if (!info || (end == TaskState::failed && info->is_file() && info->modified != owner->file->modified()))
    return false;
  // A folder is stale only if it is empty. Otherwise its files are checked one by one.
  return !info->is_folder() || info->is_link || results_->disk().names_in(path).empty();
}

std::vector<std::string> StaleFiles::all() {
  classify_unmatched();
  std::set<std::string> paths;
  std::ranges::copy_if(candidates_, std::inserter(paths, paths.end()),
                       [&](const std::string& path) { return is_stale(path, TaskId{}, true); });
  if (!of_other_steps_.empty()) {
    for (const TaskId task : results_->workflow().tasks.ids())
      std::ranges::move(read_by(task), std::inserter(paths, paths.end()));
  }
  return {paths.begin(), paths.end()};
}

std::vector<std::uint64_t> StaleFiles::dropped_results() {
  classify_unmatched();
  return dropped_;
}

bool StaleFiles::gathers_outputs(const DeclaredInput& input) {
  const auto [answer, is_new] = gathering_inputs_.try_emplace(input.path);
  if (is_new)
    answer->second = std::ranges::any_of(results_->workflow().files, [&](const File& file) {
      return file.writer && !file.is_pattern && input.covers(file.path);
    });
  return answer->second;
}

void StaleFiles::add_matches(const DeclaredInput& input, TaskId reader, bool is_declared,
                             std::set<std::string>& found) {
  std::vector<std::string> matches = matches_in(of_other_steps_, input);
  if (!matches.empty() && !gathers_outputs(input)) matches.clear();
  std::ranges::move(matches_in(candidates_, input), std::back_inserter(matches));
  for (const std::string& path : matches) {
    if (is_stale(path, reader, is_declared)) found.insert(path);
  }
  // An input may lie in a folder that is a link.
  if (is_declared && !input.is_pattern) {
    for (std::string folder(parent_of(input.path)); !folder.empty();
         folder.resize(parent_of(folder).size())) {
      if (candidates_.contains(folder) && is_stale(folder, reader, true)) found.insert(folder);
    }
  }
}

void StaleFiles::add_declared(TaskId vertex, TaskId reader, std::set<std::string>& found) {
  const Workflow& workflow = results_->workflow();
  const std::vector<DeclaredInput>& declared = workflow.tasks[reader].declared_inputs;
  const auto add_unless_in_array = [&](const DeclaredInput& input) {
    const auto has_it = [&](const NamedFiles& named) { return std::ranges::count(named.paths, input) > 0; };
    if (!input.is_pattern || std::ranges::none_of(workflow.tasks[reader].named_files, has_it))
      add_matches(input, reader, true, found);
  };
  std::ranges::for_each(declared, add_unless_in_array);
  for (const FileId id : workflow.own_inputs(vertex)) {
    const File& file = workflow.files[id];
    if (!file.writer || declared.empty()) add_unless_in_array({file.path, file.is_pattern});
  }
}

std::vector<std::string> StaleFiles::left_out_for(TaskId task) {
  std::set<std::string> found;
  for (const NamedFiles& named : results_->workflow().tasks[task].named_files) {
    classify_unmatched();
    for (const DeclaredInput& input : named.paths) {
      if (input.is_pattern) add_matches(input, task, true, found);
    }
  }
  return {found.begin(), found.end()};
}

std::vector<std::string> StaleFiles::read_by(TaskId task) {
  const Workflow& workflow = results_->workflow();
  // A sweep's members have its matches as their inputs.
  if (workflow.tasks[task].role == Role::sweep || workflow.tasks[task].role == Role::subworkflow_end)
    return {};
  classify_unmatched();
  if (candidates_.empty() && of_other_steps_.empty()) return {};
  std::set<std::string> found;
  add_declared(task, task, found);
  for (const Edge& edge : workflow.graph.parents(task)) {
    if (workflow.graph.is_join(edge.parent) && workflow.tasks[task].declared_inputs.empty())
      add_declared(edge.parent, task, found);
  }
  for (const NamedPath& named :
       TaskCommands::of(workflow, task, results_->workspace().folder).names(results_->disk()).paths) {
    const bool is_bare_pattern = named.is_pattern && named.path.find_first_not_of("*?") == std::string::npos;
    // A command may mention a folder only because its declared files are there.
    const auto lies_in_it = [&](FileId file) {
      return is_within(parent_of(workflow.files[file].path), named.path);
    };
    const bool is_place = std::ranges::any_of(workflow.tasks[task].outputs, lies_in_it) ||
                          std::ranges::any_of(workflow.own_inputs(task), lies_in_it);
    if (!named.is_changed() && !is_bare_pattern && named.path != "." && !is_place &&
        (named.use != NamedPath::Use::tested || candidates_.contains(named.path)))
      add_matches({named.path, named.is_pattern}, task, false, found);
  }
  return {found.begin(), found.end()};
}

std::string stale_input_message(const Workflow& workflow, const std::vector<std::string>& paths) {
  constexpr std::size_t kMostNamed = 10;
  std::vector<std::string> words;
  for (const std::string& path : std::span(paths).first(std::min(paths.size(), kMostNamed)))
    words.push_back("'" + one_line(path) + "'");
  const bool is_one = paths.size() == 1;
  return fmt::format(
      "it would read {}{}, left by an earlier run: this run has dropped or skipped the task that made {}, "
      "or that task has failed. 'weft clean --stale {}' moves such files away, and 'weft accept PATH...' "
      "makes them your own",
      fmt::join(words, ", "),
      paths.size() > kMostNamed ? fmt::format(" and {} more", paths.size() - kMostNamed) : "",
      is_one ? "it" : "them", one_line(workflow.source));
}

}  // namespace weft
