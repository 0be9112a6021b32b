#include "formats/syntax/input_text.hpp"
#include "formats/syntax/yaml_value.hpp"
#include "weft/formats/formats.hpp"

namespace weft {

SavedPlan read_plan(const std::filesystem::path& path) {
  const std::string bytes = read_input(path);
  const formats::InputText text(bytes, path);
  const formats::YamlDocument document = formats::parse_json(text.view(), path);
  const formats::YamlValue root = formats::YamlValue::root(document);
  const auto required = [](const formats::YamlValue& map, std::string_view key) {
    if (const auto value = map.is_map() ? map.find(key) : std::nullopt) return *value;
    throw map.error("'" + std::string(key) +
                    "' is missing; a plan comes from weft plan --json or weft pareto --pick");
  };
  SavedPlan plan;
  for (const formats::YamlValue& task : required(root, "tasks").items()) {
    const std::string node(required(task, "node").text());
    plan.tasks[std::string(required(task, "name").text())] = {
        node, Seconds(required(task, "start").as(parse_number))};
    plan.nodes.insert(node);
    if (const auto all = task.find("nodes")) {
      for (const formats::YamlValue& partner : all->items()) plan.nodes.emplace(partner.text());
    }
  }
  return plan;
}

}  // namespace weft
