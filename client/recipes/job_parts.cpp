#include "client/recipes/job_parts.hpp"

#include "weft/base/input_error.hpp"

namespace weft::client {

Document sized_task(const Recipe& recipe, Size size, const std::string& script) {
  Document task = recipe.task_keys;
  task["nodes"] = size.nodes;
  task["cores"] = size.cores;
  Document& env = task["env"];
  env["OMP_NUM_THREADS"] = size.cores;
  for (const auto& [name, value] : recipe.env) env[name] = value;
  task["run"] =
      "export WEFT_TOTAL_CORES=" + std::to_string(size.total()) + "\n" + after_setup(recipe, script);
  return task;
}

std::string after_setup(const Recipe& recipe, const std::string& script) {
  return recipe.setup.empty() ? script : recipe.setup + "\n" + script;
}

std::string text_of(const Document& document) try {
  return document.dump(2) + "\n";
} catch (const Document::type_error&) {
  throw InputError("a job's name, command, sources and outputs must be UTF-8");
}

}  // namespace weft::client
