#include "formats/workflow/sweep_sources.hpp"

#include <fmt/core.h>

#include "base/pattern.hpp"
#include "formats/expand/file_index.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {
namespace {

class SourceReader {
 public:
  SourceReader(Workflow& workflow, IdVector<StepId, MemberTemplate>& templates, const Origin& origin)
      : workflow_(&workflow),
        templates_(&templates),
        origin_(&origin),
        paths_(workflow.files, origin.folder),
        mentioned_(variables_in(*origin.text)) {
    for (const Step& step : workflow.steps) {
      if (step.batch && step.batch->text) mentioned_.merge(variables_in(*step.batch->text));
    }
  }

  void name_sources(StepId step) {
    for (Sweep::Unread& source : (*templates_)[step].sweep.unread()) {
      const auto path = fixed_path(step, source.path);
      if (!path)
        throw source.path.error(
            "a glob or a table may use only env, params and the environment; a sub-workflow can have one for "
            "each "
            "member");
      if (path->empty() || source.path.text().starts_with("~/"))
        throw source.path.error("name a path, with $HOME instead of ~");
      source.expanded_path = *path;
      if (source.kind == Source::Kind::glob)
        source.path.as([&](std::string_view) { return expand_braces(*path); });
      const auto& awaited = (*templates_)[step].awaited;
      if (source.kind == Source::Kind::glob || is_node_local(*path) || is_declared(*path)) {
        late_.insert(*path);
      } else if (!awaited.empty() && !std::filesystem::exists(origin_->folder / *path) &&
                 late_.insert(*path).second) {
        workflow_->warnings.emplace_back(
            source.path
                .error(fmt::format("'{}' is not there, so it is read when the task is ready; declare it as "
                                   "an output of its writer, or the next run will read the old one",
                                   *path))
                .what());
      }
    }
  }

  void fill(Sweep& sweep, const ExpansionInput& expansion_input) const {
    std::string warning = sweep.fill(expansion_input, mentioned_);
    if (!warning.empty() && std::ranges::count(workflow_->warnings, warning) == 0)
      workflow_->warnings.push_back(std::move(warning));
  }

  void read_unless_late(Sweep& sweep) const {
    const std::vector<Sweep::Unread> sources = sweep.unread();
    if (sources.empty() || std::ranges::any_of(sources, [&](const Sweep::Unread& source) {
          return late_.contains(source.expanded_path);
        }))
      return;
    const Sweep::Unread& table = sources.front();
    fill(
        sweep,
        {table.path.as([&](std::string_view) { return read_input(origin_->folder / table.expanded_path); })});
    if (sweep.size() == 0)
      throw table.path.error(fmt::format("'{}' has a header and no rows", table.expanded_path));
  }

 private:
  /// Returns nothing if the path depends on the member.
  std::optional<std::string> fixed_path(StepId step, const YamlValue& typed) const try {
    const Task any_member{.name = workflow_->steps[step].name};
    const Environment environment = [&](const std::string& name) { return origin_->variable(name); };
    return paths_.normalize(Scope{&any_member, &workflow_->steps[step], &environment}.expand(typed));
  } catch (const FileError&) {
    return std::nullopt;
  }

  bool is_declared(const std::string& path) {
    if (outputs_.empty()) {
      for (const StepId step : templates_->ids()) {
        for (const auto* written : {&(*templates_)[step].outputs, &(*templates_)[step].updates}) {
          for (const MemberTemplate::Output& output : *written)
            outputs_.insert(fixed_path(step, output.path).value_or(""));
        }
      }
    }
    for (std::filesystem::path part = path; part.has_relative_path(); part = part.parent_path()) {
      if (outputs_.contains(part)) return true;
    }
    return false;
  }

  Workflow* workflow_;
  IdVector<StepId, MemberTemplate>* templates_;
  const Origin* origin_;
  FileIndex paths_;
  Mentions mentioned_;
  std::set<std::string> outputs_;
  std::set<std::string> late_;
};

}  // namespace

void read_sweep_sources(Workflow& workflow, IdVector<StepId, MemberTemplate>& templates, const Origin& origin,
                        const ExpansionInput* expansion_input) {
  if (std::ranges::none_of(templates, [](const MemberTemplate& members) { return members.sweep.is_open(); }))
    return;
  SourceReader reader(workflow, templates, origin);
  for (const StepId step : templates.ids()) reader.name_sources(step);
  for (MemberTemplate& members : templates)
    expansion_input == nullptr ? reader.read_unless_late(members.sweep)
                               : reader.fill(members.sweep, *expansion_input);
}

}  // namespace weft::formats
