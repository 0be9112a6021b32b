#include "formats/workflow/workflow_yaml.hpp"

#include <ranges>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "formats/expand/build_workflow.hpp"
#include "formats/software/software_steps.hpp"
#include "formats/workflow/parameters.hpp"
#include "formats/workflow/section_keys.hpp"
#include "formats/workflow/step_reader.hpp"
#include "formats/workflow/sweep_sources.hpp"

namespace weft::formats {
namespace {

/// A sub-workflow's own defaults become variables of its tasks, as only the run's parameters reach the
/// agents.
Variables defaults_among(Variables parameters, const Origin& origin) {
  std::erase_if(parameters,
                [&](const auto& parameter) { return origin.parameter(parameter.first).has_value(); });
  return parameters;
}

void add_unless_set(const Variables& defaults, const Step& step, Task& task) {
  for (const auto& variable : defaults) {
    const auto is_same = [&](const auto& other) { return other.first == variable.first; };
    if (std::ranges::none_of(step.env, is_same) && std::ranges::none_of(task.variables, is_same))
      task.variables.push_back(variable);
  }
}

/// Only a cluster can tell that such a name is none of its own resources.
void warn_of_misspelt_resources(Workflow& workflow, const ResourceLimits& totals) {
  const auto names = std::views::keys(totals);
  for (const Step& step : workflow.steps) {
    for (const ResourceNeed& need : step.rules().resources) {
      const std::string near = need.limit ? "" : suggestion(need.name, {names.begin(), names.end()});
      if (near.empty()) continue;
      workflow.warnings.emplace_back(
          FileError(workflow.source, step.line,
                    fmt::format("the resource '{}' has no total{}", need.name, near))
              .what());
    }
  }
}

Workflow parse_part(std::shared_ptr<const Origin> origin, Extent extent,
                    const std::set<std::string_view>& only = {},
                    const ExpansionInput* expansion_input = nullptr) {
  const std::string source = origin->source;
  const YamlDocument document = parse_yaml(*origin->text, source);
  const YamlValue root = YamlValue::root(document);
  FileDraft file;
  SectionKeys::of(Section::file).read(root, file);
  const Variables parameters = settle_parameters(file.parameters, *origin);
  const Variables own_defaults =
      extent == Extent::sub_workflow ? defaults_among(parameters, *origin) : Variables();
  if (!file.resource_limits.empty() || !parameters.empty()) {
    Origin completed = *origin;
    completed.resource_limits.insert(file.resource_limits.begin(), file.resource_limits.end());
    completed.inherited.insert(completed.inherited.end(), own_defaults.begin(), own_defaults.end());
    if (extent == Extent::outermost)
      completed.settings =
          std::make_shared<const WorkflowSettings>(WorkflowSettings{origin->settings->scripts, parameters});
    origin = std::make_shared<const Origin>(std::move(completed));
  }
  Workflow workflow{
      .name = one_line(file.name.empty() ? std::filesystem::path(source).stem().native() : file.name),
      .source = source,
      .parameters = origin->settings->parameters,
      .resumes = file.resumes};

  const std::optional<YamlValue>& tasks = file.tasks;
  std::vector<YamlEntry> entries = tasks ? tasks->entries("task") : std::vector<YamlEntry>();
  if (entries.empty())
    throw tasks.value_or(root).error("no tasks; start with 'tasks: {hello: {run: echo hello}}'");
  if (entries.size() > limits::kTasks) throw entries[limits::kTasks].key.error(limits::past_tasks());
  if (extent == Extent::sweeps)
    std::erase_if(entries, [&](const YamlEntry& entry) { return !only.contains(entry.key.text()); });

  Mistakes mistakes;
  ScriptReader scripts(workflow, *origin);
  SoftwareSteps software(*origin);
  IdVector<StepId, MemberTemplate> templates;
  templates.reserve(entries.size());
  workflow.steps.reserve(entries.size());
  for (const YamlEntry& entry : entries) {
    try {
      auto [step, members] = read_step(entry, file, scripts, *origin);
      software.apply(step, members);
      workflow.steps.add(std::move(step));
      templates.add(std::move(members));
    } catch (const FileError& mistake) {
      mistakes.add(mistake);
    }
  }
  mistakes.throw_if_any();
  // The tasks around a sweep have prepared what its members need.
  for (const YamlEntry& entry :
       extent == Extent::sweeps ? std::vector<YamlEntry>() : software.preparing_tasks()) {
    auto [step, members] = read_step(entry, {}, scripts, *origin);
    software.apply(step, members);
    workflow.steps.add(std::move(step));
    templates.add(std::move(members));
  }
  warn_of_misspelt_resources(workflow, origin->resource_limits);
  read_sweep_sources(workflow, templates, *origin, expansion_input);
  if (std::ranges::all_of(templates, [](const MemberTemplate& members) { return members.sweep.size() > 0; }))
    build_workflow(workflow, templates, origin, extent);
  for (Task& task : workflow.tasks) add_unless_set(own_defaults, workflow.steps[task.step], task);
  return workflow;
}

}  // namespace

Workflow parse_workflow_yaml(const std::shared_ptr<const Origin>& origin) {
  return parse_part(origin, Extent::outermost);
}

Workflow parse_sub_workflow(const std::shared_ptr<const Origin>& origin) {
  return parse_part(origin, Extent::sub_workflow);
}

Workflow parse_sweeps(const std::shared_ptr<const Origin>& origin, const std::set<std::string_view>& steps,
                      const ExpansionInput& expansion_input) {
  return parse_part(origin, Extent::sweeps, steps, &expansion_input);
}

}  // namespace weft::formats
