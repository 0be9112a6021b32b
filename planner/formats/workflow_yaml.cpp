#include "weft/formats/workflow_yaml.hpp"

#include "weft/formats/workflow_builder.hpp"
#include "weft/model/limits.hpp"
#include "weft/model/text.hpp"

namespace weft {

Workflow parse_workflow_yaml(std::string_view bytes, const std::string& source,
                             const std::filesystem::path& folder, const Environment& environment) {
  const YamlDocument document = parse_yaml(bytes, source);
  const YamlValue root = YamlValue::root(document);
  const YamlFields fields(root, {"name", "defaults", "tasks"});

  const auto name = fields["name"];
  const bool is_named = name && !name->text().empty();
  Workflow workflow{
      .name = one_line(is_named ? std::string(name->text()) : std::filesystem::path(source).stem().native()),
      .source = source};

  std::optional<YamlFields> defaults;
  if (const auto value = fields["defaults"]) defaults = read_task_keys(*value);
  const auto tasks = fields["tasks"];
  const std::vector<YamlEntry> entries = tasks ? tasks->entries("task") : std::vector<YamlEntry>();
  if (entries.empty())
    throw tasks.value_or(root).error("no tasks; start with 'tasks: {hello: {run: echo hello}}'");

  if (entries.size() > limits::kTasks) throw entries[limits::kTasks].key.error(limits::past_tasks());

  Mistakes mistakes;
  ScriptReader scripts(workflow, folder, environment);
  IdVector<StepId, MemberTemplate> templates;
  templates.reserve(entries.size());
  workflow.steps.reserve(entries.size());
  for (const YamlEntry& entry : entries) {
    try {
      auto [step, members] = read_step(entry, defaults, scripts);
      workflow.steps.add(std::move(step));
      templates.add(std::move(members));
    } catch (const FileError& mistake) {
      mistakes.add(mistake);
    }
  }
  mistakes.throw_if_any();
  WorkflowBuilder(workflow, templates, folder, environment).build();
  return workflow;
}

}  // namespace weft
