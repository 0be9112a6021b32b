#include "formats/expand/build_context.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/pattern.hpp"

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
           return step.rules().may_start_without() || step.rules().capture == Capture::driver ||
                  !step.estimate.scenarios.empty();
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

std::string BuildContext::checked_path(const std::string& path, const YamlValue& typed) {
  if (typed.text().starts_with("~/")) throw typed.error("write $HOME instead of ~ in a path");
  if (path.empty()) throw typed.error("a path cannot be empty");
  workflow->text_bytes += path.size();
  if (workflow->text_bytes > limits::kTextBytes) throw typed.error("the workflow is " + limits::past_text());
  std::string normal = normalize(path);
  if (is_node_local(path) && !is_node_local(normal))
    throw typed.error("a path cannot leave $WEFT_LOCAL with ..");
  return normal;
}

std::string BuildContext::path_for(TaskId task, const YamlValue& typed) {
  const std::string path = scope_of(task).expand(typed);
  if (path.empty() && !workflow->tasks[task].variables.empty())
    throw typed.error(
        fmt::format("the path '{}' is empty for {}", typed.text(), member_and_cell(task, typed)));
  return checked_path(path, typed);
}

std::vector<std::string> BuildContext::paths_for(TaskId task, const YamlValue& typed) {
  const std::string_view text = typed.text();
  const bool may_have_choices =
      text.find('{') != std::string_view::npos &&
      (text.find(',') != std::string_view::npos || text.find("..") != std::string_view::npos);
  if (!may_have_choices) return {path_for(task, typed)};
  const std::string pattern = scope_of(task).expand_pattern(typed);
  std::vector<std::string> paths = typed.as([&](std::string_view) { return expand_braces(pattern); });
  for (std::string& path : paths) path = checked_path(unescape_pattern(path), typed);
  paths_from_braces_ += paths.size();
  if (paths_from_braces_ > limits::kPathsFromBraces)
    throw typed.error(fmt::format("braces are past the limit of {} paths in all", limits::kPathsFromBraces));
  return paths;
}

bool BuildContext::is_left_empty(TaskId task, const YamlValue& typed) const {
  const Variables& variables = workflow->tasks[task].variables;
  if (std::ranges::count(variables, "", &Variables::value_type::second) == 0) return false;
  const auto starts_with_empty_cell = [&](std::string_view text) {
    if (!text.starts_with('$')) return false;
    text.remove_prefix(text.starts_with("${") ? 2 : 1);
    return std::ranges::count(variables, Variables::value_type(text.substr(0, name_length(text)), "")) > 0;
  };
  const bool may_lack_folder = starts_with_empty_cell(typed.text());
  const bool may_lack_name = starts_with_empty_cell(typed.text().substr(typed.text().rfind('/') + 1));
  if (!may_lack_folder && !may_lack_name) return false;
  const std::string path = scope_of(task).expand(typed);
  const std::string name = path.substr(path.rfind('/') + 1);
  return (may_lack_folder && path.starts_with('/') && typed.text().find('/') != std::string_view::npos) ||
         (may_lack_name && (name.empty() || name.find_first_of(".*?[") == 0));
}

std::string BuildContext::member_and_cell(TaskId task, const YamlValue& typed) const {
  const std::size_t member = index_of(task) - index_of(first_members[workflow->tasks[task].step]);
  const std::string place = template_of(task).sweep.place_of(member, variables_in(typed.text()));
  return fmt::format("'{}'{}", workflow->tasks[task].name, place.empty() ? "" : " (" + place + ")");
}

}  // namespace weft::formats
