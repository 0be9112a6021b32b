#include "runtime/results/selection.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include <fmt/format.h>
#include <fnmatch.h>

#include "base/paths.hpp"
#include "base/pattern.hpp"
#include "base/suggest.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

namespace {

bool is_part_of(std::string_view name, std::string_view whole) {
  return name.size() > whole.size() && name.starts_with(whole) &&
         (name[whole.size()] == '.' || name[whole.size()] == '/');
}

/// Whether expanding the task may add one that the choice names.
bool may_add(const Workflow& workflow, TaskId expander, const std::string& choice) {
  const Task& task = workflow.tasks[expander];
  const std::string_view start = fixed_start_of(choice);
  if (!is_part_of(start, task.name)) return has_wildcards(choice) && task.name.starts_with(start);
  // The tasks of a loop have the iteration's number in their names.
  const std::string_view rest = start.substr(task.name.size() + 1);
  return task.role == Role::sweep || !workflow.rules_of(expander).loops() ||
         rest.find_first_not_of("0123456789") != 0;
}

std::string hint_for(const Workflow& workflow, const std::string& choice) {
  std::vector<std::string_view> known;
  for (const Step& step : workflow.steps) known.emplace_back(step.name);
  for (const Task& task : workflow.tasks) known.emplace_back(task.name);
  for (const File& file : workflow.files) {
    if (file.writer) known.emplace_back(file.path);
  }
  if (std::string hint = suggestion(choice, known); !hint.empty()) return hint;
  for (const auto& [task, expansion] : workflow.expansions) {
    if (workflow.tasks[task].role == Role::subworkflow_start)
      return fmt::format(
          "; weft cannot see into a sub-workflow that it has yet to read, so name the file's task, as in "
          "{0}/TASK, or list the file in the outputs of {0}",
          workflow.tasks[task].name);
  }
  return {};
}

}  // namespace

bool names_task(const std::string& choice, const std::string& task) {
  if (task == choice || is_part_of(task, choice)) return true;
  return fixed_start_of(choice) != choice &&
         std::ranges::any_of(expand_braces(choice), [&](const std::string& pattern) {
           return fnmatch(pattern.c_str(), task.c_str(), FNM_LEADING_DIR) == 0 || is_part_of(task, pattern);
         });
}

void Selection::add_writers_of(const std::string& choice, Matches& matches) const {
  for (const std::string& path :
       {normal_path(folder_, choice), normal_path(folder_, std::filesystem::absolute(choice))}) {
    const DeclaredInput wanted{path, fixed_start_of(path) != path};
    for (const File& file : whole_->files) {
      if (!file.writer || file.is_superseded) continue;
      if (file.is_pattern &&
          (matches_pattern(file.path, path, {.takes_contents = true}) || wanted.covers(file.path))) {
        matches.expanders.push_back(*file.writer);
      } else if (wanted.covers(file.path) || is_within(path, file.path)) {
        matches.tasks.push_back(*file.writer);
      }
    }
    if (!matches.tasks.empty() || !matches.expanders.empty()) return;
  }
}

Selection::Matches Selection::matches_of(const std::string& choice) const {
  Matches matches;
  for (const TaskId id : whole_->tasks.ids()) {
    const Task& task = whole_->tasks[id];
    // Otherwise fit.1 would also name fit.1.5.
    if (task.name == choice && task.role == Role::work) return {{id}};
    if (names_task(choice, task.name)) {
      matches.tasks.push_back(id);
    } else if (whole_->expansions.contains(id) && may_add(*whole_, id, choice)) {
      matches.expanders.push_back(id);
    }
  }
  if (matches.tasks.empty()) add_writers_of(choice, matches);
  return matches;
}

void Selection::require_known() const {
  for (const auto* list : {&choices_.targets, &choices_.forced, &choices_.only}) {
    for (const std::string& choice : *list) {
      const Matches matches = choice.empty() ? Matches{} : matches_of(choice);
      if (!matches.tasks.empty() || !matches.expanders.empty()) continue;
      throw InputError(
          fmt::format("'{}' names no task, and no task's output{}", choice, hint_for(*whole_, choice)));
    }
  }
}

void Selection::mark_all() {
  const Graph& graph = whole_->graph;
  task_count_ = whole_->tasks.size();
  marks_ = PerTask<Marks>(graph.vertex_count());
  const auto mark = [&](const std::vector<std::string>& list, auto set_task, auto set_expander) {
    for (const std::string& choice : list) {
      const Matches matches = matches_of(choice);
      for (const TaskId task : matches.tasks) set_task(task);
      for (const TaskId task : matches.expanders) set_expander(task);
    }
  };
  const auto want = [&](TaskId task) { marks_[task].is_wanted = true; };
  const auto force = [&](TaskId task) { marks_[task].forced_by = task; };

  mark(choices_.forced, force, [](TaskId) {});
  for (const TaskId vertex : graph.order()) {
    for (const Edge& edge : graph.parents(vertex)) {
      if (!marks_[vertex].forced_by) marks_[vertex].forced_by = marks_[edge.parent].forced_by;
    }
  }
  mark(choices_.targets, [&](TaskId task) { marks_[task].is_target = marks_[task].is_wanted = true; }, want);
  for (const TaskId vertex : std::views::reverse(graph.order())) {
    for (const Arc arc : graph.children(vertex)) marks_[vertex].is_wanted |= marks_[arc.child].is_wanted;
  }
  mark(
      choices_.only,
      [&](TaskId task) {
        force(task);
        want(task);
      },
      want);
  for (const TaskId vertex : std::views::reverse(graph.order())) {
    for (const Arc arc : graph.children(vertex))
      marks_[vertex].is_needed |= marks_[arc.child].is_needed || marks_[arc.child].is_wanted;
  }
}

std::string Selection::reason_for_forcing(TaskId task) {
  const TaskId cause = marks_of(task).forced_by.value_or(task);
  return cause == task ? "it is forced"
                       : fmt::format("it depends on {}, which is forced", whole_->tasks[cause].name);
}

const Selection::Marks& Selection::marks_of(TaskId task) {
  static const Marks kNone;
  if (choices_.empty()) return kNone;
  if (task_count_ != whole_->tasks.size()) mark_all();
  return marks_[task];
}

}  // namespace weft
