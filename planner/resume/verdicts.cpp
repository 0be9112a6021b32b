#include "weft/resume/verdicts.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include <fmt/core.h>

namespace weft {
namespace {

using Kind = Verdict::Kind;

Verdict judge_alone(const TaskStatus* before, const Fingerprint& now) {
  if (before == nullptr) return {Kind::runs, now, "it is new"};
  if (!before->has_result)
    return {Kind::runs, now, before->state == TaskState::failed ? "it failed" : before->rerun_reason};
  if (before->fingerprint.definition != now.definition)
    return {Kind::runs, now, "its command, variables, paths or parents changed"};
  if (now.lacks_input) return {Kind::stands, {now.definition, before->fingerprint.inputs, true}};
  if (before->fingerprint.inputs != now.inputs) return {Kind::runs, now, "an input of its changed"};
  return {Kind::stands, now};
}

void rerun_dependents(const Workflow& workflow, PerTask<Verdict>& verdicts) {
  const Graph& graph = workflow.graph;
  PerTask<std::optional<TaskId>> causes(graph.vertex_count());
  for (const TaskId vertex : graph.order()) {
    std::optional<TaskId>& cause = causes[vertex];
    for (const Edge& edge : graph.parents(vertex)) cause = cause ? cause : causes[edge.parent];
    if (graph.is_join(vertex)) continue;
    Verdict& verdict = verdicts[vertex];
    if (verdict.kind == Kind::runs) {
      cause = vertex;
    } else if (cause) {
      verdict.kind = Kind::runs;
      verdict.reason = fmt::format("it depends on {}, which must run", workflow.tasks[*cause].name);
    }
  }
}

class LostOutputs {
 public:
  LostOutputs(const Workflow& workflow, const Survives& survives)
      : workflow_(&workflow),
        survives_(&survives),
        is_read_(workflow.files.size()),
        needed_by_(workflow.files.size()) {
    for (const TaskId vertex : workflow.graph.vertices()) {
      for (const FileId file : workflow.own_inputs(vertex)) is_read_[file] = true;
    }
  }

  void need_inputs_of(TaskId vertex, TaskId reader) {
    for (const FileId file : workflow_->own_inputs(vertex)) needed_by_[file] = reader;
  }

  /// Empty if there is none. A later attempt that did not succeed may have spoilt any output.
  std::string reason_to_remake(TaskId task, const AttemptStatus& last) const {
    const std::vector<FileId>& outputs = workflow_->tasks[task].outputs;
    for (std::size_t position = 0; position < outputs.size(); ++position) {
      const File& file = workflow_->files[outputs[position]];
      const std::optional<TaskId> reader = needed_by_[outputs[position]];
      const bool is_result = !is_read_[outputs[position]] && !is_node_local(file.path);
      if (!reader && !is_result) continue;
      const Bytes size = position < last.output_sizes.size() ? last.output_sizes[position] : Bytes{};
      if (last.succeeded() && (*survives_)(file, size)) continue;
      return fmt::format("its output '{}' is lost, and {}", file.path,
                         reader ? workflow_->tasks[*reader].name + " needs it" : "is a result");
    }
    return {};
  }

 private:
  const Workflow* workflow_;
  const Survives* survives_;
  IdVector<FileId, bool> is_read_;
  IdVector<FileId, std::optional<TaskId>> needed_by_;
};

void remake_lost_outputs(const Workflow& workflow, const PerTask<const TaskStatus*>& before,
                         const Survives& survives, PerTask<Verdict>& verdicts) {
  const Graph& graph = workflow.graph;
  LostOutputs lost(workflow, survives);
  for (const TaskId vertex : std::views::reverse(graph.order())) {
    if (graph.is_join(vertex)) {
      const std::span<const Arc> children = graph.children(vertex);
      const auto reader =
          std::ranges::find_if(children, [&](Arc arc) { return verdicts[arc.child].kind != Kind::stands; });
      if (reader != children.end()) lost.need_inputs_of(vertex, reader->child);
      continue;
    }
    Verdict& verdict = verdicts[vertex];
    if (verdict.kind == Kind::stands)
      verdict.reason = lost.reason_to_remake(vertex, before[vertex]->attempts.back());
    if (verdict.kind == Kind::stands && !verdict.reason.empty()) verdict.kind = Kind::remakes;
    if (verdict.kind != Kind::stands) lost.need_inputs_of(vertex, vertex);
  }
}

}  // namespace

PerTask<Verdict> judge_tasks(const Workflow& workflow, const PerTask<Fingerprint>& fingerprints,
                             const RunStatus& past, const Survives& survives) {
  PerTask<Verdict> verdicts;
  verdicts.reserve(workflow.tasks.size());
  if (past.tasks.empty()) {
    for (const Fingerprint& print : fingerprints) verdicts.add({Kind::runs, print});
    return verdicts;
  }

  std::unordered_map<std::string_view, const TaskStatus*> by_name;
  for (const TaskStatus& task : past.tasks) by_name.emplace(task.name, &task);
  PerTask<const TaskStatus*> before;
  for (const TaskId task : workflow.tasks.ids()) {
    before.add(by_name[workflow.tasks[task].name]);
    verdicts.add(judge_alone(before[task], fingerprints[task]));
  }
  rerun_dependents(workflow, verdicts);
  remake_lost_outputs(workflow, before, survives, verdicts);
  return verdicts;
}

}  // namespace weft
