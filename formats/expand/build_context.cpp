#include "formats/expand/build_context.hpp"

#include <algorithm>

namespace weft::formats {

namespace {

bool needs_edge_kinds(const Workflow& workflow, const IdVector<StepId, MemberTemplate>& templates) {
  const auto is_unusual = [](const MemberTemplate& members) {
    return members.workflow || members.sweep.is_open() || !members.updates.empty() ||
           std::ranges::any_of(members.awaited,
                               [](const auto& awaited) { return awaited.kind != EdgeKind::after; });
  };
  return std::ranges::any_of(templates, is_unusual) ||
         std::ranges::any_of(workflow.steps, [](const Step& step) {
           return step.rules().may_start_without() || !step.estimate.scenarios.empty();
         });
}

}  // namespace

BuildContext::BuildContext(Workflow& built, const IdVector<StepId, MemberTemplate>& step_templates,
                           std::shared_ptr<const Origin> file, Extent part)
    : workflow(&built),
      templates(&step_templates),
      origin(std::move(file)),
      extent(part),
      is_plain(part == Extent::outermost && !needs_edge_kinds(built, step_templates)),
      environment([source = origin](const std::string& name) { return source->variable(name); }),
      files(built.files, origin->folder),
      dependencies(built, is_plain) {}

std::optional<FileId> BuildContext::own_output(TaskId task, const std::string& path) const {
  const std::vector<FileId>& outputs = workflow->tasks[task].outputs;
  const auto own = std::ranges::find(outputs, path, [&](FileId file) { return workflow->files[file].path; });
  return own == outputs.end() ? std::nullopt : std::optional(*own);
}

std::string BuildContext::normalize(const std::string& path) {
  std::string normal = files.normalize(path);
  if (!normal.starts_with('/')) return normal;
  // $PWD may reach the workflow's folder through a link.
  std::string real = files.links().in_real_folder(normal);
  return real.starts_with('/') ? normal : real;
}

std::string BuildContext::path_for(TaskId task, const YamlValue& typed) {
  if (typed.text().starts_with("~/")) throw typed.error("write $HOME instead of ~ in a path");
  const std::string path = scope_of(task).expand(typed);
  if (path.empty()) throw typed.error("a path cannot be empty");
  std::string normal = normalize(path);
  if (is_node_local(path) && !is_node_local(normal))
    throw typed.error("a path cannot leave $WEFT_LOCAL with ..");
  return normal;
}

}  // namespace weft::formats
