#include "weft/resume/lost_outputs.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

namespace weft {
namespace {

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
    if (const auto opening = workflow_->openings.find(vertex); opening != workflow_->openings.end()) {
      for (const FileId file : opening->second.wanted) needed_by_[file] = reader;
    }
  }

  /// Empty if there is none. A later attempt that did not succeed may have spoilt any output.
  std::string reason_to_remake(TaskId task, const AttemptStatus& last) const {
    const std::vector<FileId>& outputs = workflow_->tasks[task].outputs;
    for (std::size_t position = 0; position < outputs.size(); ++position) {
      const File& file = workflow_->files[outputs[position]];
      const std::optional<TaskId> reader = needed_by_[outputs[position]];
      const bool is_result = !is_read_[outputs[position]] && !is_node_local(file.path) && !file.is_superseded;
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

}  // namespace

void remake_lost_outputs(const Workflow& workflow, const PerTask<const TaskStatus*>& before,
                         const Survives& survives, PerTask<Verdict>& verdicts) {
  const Graph& graph = workflow.graph;
  LostOutputs lost(workflow, survives);
  for (const TaskId vertex : std::views::reverse(graph.order())) {
    if (graph.is_join(vertex)) {
      const std::span<const Arc> children = graph.children(vertex);
      const auto reader = std::ranges::find_if(
          children, [&](Arc arc) { return verdicts[arc.child].kind != Verdict::Kind::stands; });
      if (reader != children.end()) lost.need_inputs_of(vertex, reader->child);
      continue;
    }
    Verdict& verdict = verdicts[vertex];
    if (verdict.kind == Verdict::Kind::stands && verdict.state == TaskState::succeeded)
      verdict.reason = lost.reason_to_remake(vertex, before[vertex]->attempts.back());
    if (verdict.kind == Verdict::Kind::stands && !verdict.reason.empty())
      verdict.kind = Verdict::Kind::remakes;
    if (verdict.kind != Verdict::Kind::stands) lost.need_inputs_of(vertex, vertex);
  }
}

}  // namespace weft
