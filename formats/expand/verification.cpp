#include "formats/expand/verification.hpp"

#include <map>
#include <set>

#include <fmt/core.h>

#include "formats/expand/facts.hpp"

namespace weft::formats {
namespace {

class Verifier {
 public:
  explicit Verifier(Workflow& workflow) : workflow_(&workflow), graph_(&workflow.graph), facts_(workflow) {}

  void check(TaskId task, bool requires_all) {
    for (const FileId file : workflow_->tasks[task].inputs) check_input(task, workflow_->files[file]);
    // In a chain of tasks that can never run, only the first is reported.
    for (const Edge& edge : graph_->parents(task)) {
      if (facts_.to_run(edge.parent).contradiction()) return;
    }
    if (const auto both = facts_.to_run(task).contradiction()) {
      const bool is_join = alternatives_of(task).size() > 1;
      return report(
          task, true,
          fmt::format("{}: it needs '{}' both to fail and not to; {}",
                      is_join ? "can never run, as its join can never be met" : "can never run", name(*both),
                      is_join ? "give it join: any"
                              : "a task that runs after a failure cannot also wait for that task's success "
                                "or read its outputs"));
    }
    check_join(task, requires_all);
  }

  void check_duplicates(const std::vector<FileId>& files) {
    for (std::size_t later = 1; later < files.size(); ++later) {
      const File& second = workflow_->files[files[later]];
      // Updates come last, and run one at a time.
      if (second.is_updated) return;
      for (const FileId first : std::span(files).first(later)) {
        if (!are_on_different_branches(workflow_->files[first].writer.value_or(TaskId{}),
                                       second.writer.value_or(TaskId{})))
          throw two_writers(*workflow_, first, second.writer.value_or(TaskId{}), second.line);
      }
    }
  }

  void finish() const { mistakes_.throw_if_any(); }

 private:
  const std::string& name(TaskId task) const { return workflow_->tasks[task].name; }

  /// Only a step's first error and first warning are reported, because its other members would repeat them.
  void report(TaskId task, bool is_error, const std::string& what) {
    if (!reported_.emplace(workflow_->tasks[task].step, is_error).second) return;
    const FileError mistake(workflow_->source, workflow_->step_of(task).line,
                            fmt::format("'{}' {}", name(task), what));
    is_error ? mistakes_.add(mistake) : void(workflow_->warnings.emplace_back(mistake.what()));
  }

  /// Returns the first few tasks in its `after`, with one of each step.
  std::vector<TaskId> alternatives_of(TaskId task) const {
    constexpr std::size_t kMost = 16;
    std::vector<TaskId> found;
    for (const Edge& edge : graph_->parents(task)) {
      if (found.size() == kMost || graph_->is_join(edge.parent)) break;
      const bool is_of_same_step =
          !found.empty() && workflow_->tasks[found.back()].step == workflow_->tasks[edge.parent].step;
      if (graph_->edge_kinds(edge).has_any(EdgeKind::after) && !is_of_same_step) found.push_back(edge.parent);
    }
    return found;
  }

  bool are_on_different_branches(TaskId one, TaskId other) const {
    Facts both = facts_.to_succeed(one);
    const Facts of_other = facts_.to_succeed(other);
    if (facts_.choice_beyond(both, of_other) && facts_.choice_beyond(of_other, both)) return true;
    both.add(of_other);
    return both.contradiction().has_value();
  }

  void check_join(TaskId task, bool requires_all) {
    const std::vector<TaskId> alternatives = alternatives_of(task);
    const auto is_ruled_out = [&](TaskId parent, Facts given) {
      given.add(facts_.to_succeed(parent));
      return given.contradiction();
    };
    const Rules& rules = workflow_->rules_of(task);
    if (rules.takes_any && !alternatives.empty() && std::ranges::all_of(alternatives, [&](TaskId parent) {
          return is_ruled_out(parent, facts_.besides_after(task)).has_value();
        }))
      return report(task, true,
                    "has a join that can never be met: none of its 'after' can succeed along with its "
                    "'after_failed' and its inputs");
    for (const TaskId parent : rules.may_start_without() ? std::vector<TaskId>() : alternatives) {
      const auto failed = is_ruled_out(parent, facts_.to_run(task));
      if (!failed || workflow_->rules_of(parent).recovers) continue;
      report(task, requires_all,
             fmt::format("has a join that can never be met in full: it waits for '{}', which runs only if "
                         "'{}' fails, and that would block it; give it join: any",
                         name(parent), name(*failed)));
    }
  }

  /// Finds a parent that lets the task run without the writer.
  std::optional<TaskId> way_around(TaskId task, TaskId writer) const {
    const Rules& rules = workflow_->rules_of(task);
    const Facts of_writer = facts_.to_succeed(writer);
    const Edge* const direct = graph_->find_edge(writer, task);
    for (const TaskId parent : alternatives_of(task)) {
      if (parent == writer || (!rules.may_start_without() &&
                               graph_->edge_kinds(*graph_->find_edge(parent, task)).has_any(EdgeKind::input)))
        continue;
      const Facts of_parent = facts_.to_succeed(parent);
      if (rules.may_start_without() && graph_->edge_kinds(*direct).has_any(EdgeKind::after) &&
          graph_->find_edge(writer, parent) == nullptr)
        return parent;
      if (facts_.choice_beyond(of_writer, of_parent) &&
          (rules.may_start_without() || facts_.choice_beyond(of_parent, of_writer)))
        return parent;
    }
    return std::nullopt;
  }

  void check_input(TaskId task, const File& file) {
    const EdgeKinds edge_kinds =
        file.writer ? graph_->edge_kinds(*graph_->find_edge(*file.writer, task)) : kOrderOnly;
    if (!file.writer || !edge_kinds.has_any(EdgeKind::input)) return;
    const bool is_local = is_node_local(file.path);
    const std::string start = fmt::format("reads '{}' on a branch where nothing writes it", file.path);
    if (edge_kinds.has_any(EdgeKind::failure | EdgeKind::end)) {
      if (is_local)
        report(task, true,
               fmt::format("{}: it runs when '{}' has failed, whose outputs are then gone", start,
                           name(*file.writer)));
    } else if (const auto parent = way_around(task, *file.writer)) {
      report(task, is_local,
             fmt::format("{}: it is to run after '{}', even without '{}'; have each branch write that file, "
                         "or read a pattern",
                         start, name(*parent), name(*file.writer)));
    }
  }

  Workflow* workflow_;
  const Graph* graph_;
  Prerequisites facts_;
  Mistakes mistakes_;
  std::set<std::pair<StepId, bool>> reported_;
};

}  // namespace

FileError two_writers(const Workflow& workflow, FileId first, TaskId second, int line) {
  const File& file = workflow.files[first];
  const Task& other = workflow.tasks[file.writer.value_or(second)];
  return {workflow.source, line,
          fmt::format("'{}' has two writers, '{}' (line {}) and '{}'; {}", file.path, other.name, file.line,
                      workflow.tasks[second].name,
                      other.step == workflow.tasks[second].step ? "put the sweep's variables in the path"
                                                                : "give each its own file")};
}

void verify(Workflow& workflow, const std::unordered_map<FileId, std::vector<FileId>>& duplicates,
            const std::function<bool(TaskId)>& requires_all) {
  Verifier verifier(workflow);
  for (const auto& [first, files] : std::map(duplicates.begin(), duplicates.end()))
    verifier.check_duplicates(files);
  for (const TaskId task : workflow.tasks.ids()) verifier.check(task, requires_all(task));
  verifier.finish();
}

}  // namespace weft::formats
