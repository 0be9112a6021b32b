#include "runtime/results/signature.hpp"

#include <algorithm>

#include "runtime/disk/hash.hpp"

namespace weft {

namespace {

std::uint64_t digest_of(const Variables::value_type& variable) {
  return hash_text(hash_text(0, variable.first), variable.second);
}

bool is_defining(const Variables::value_type& variable) { return variable.first != "WEFT_FOLDER"; }

bool is_overridden(const Task& task, const std::string& name) {
  return std::ranges::count(task.variables, name, &Variables::value_type::first) > 0;
}

std::uint64_t digest_of_commands(const Step& step) {
  std::uint64_t digest = step.command.index();
  if (const auto* script = std::get_if<std::string>(&step.command)) digest = hash_text(digest, *script);
  if (const auto* arguments = std::get_if<std::vector<std::string>>(&step.command)) {
    for (const std::string& argument : *arguments) digest = hash_text(digest, argument);
  }
  const Rules& rules = step.rules();
  // A DAGMan node has a condition only in a retry of its sub-DAG, where it is still the same node.
  const std::string_view condition = rules.dag_part == DagPart::node ? std::string_view() : rules.condition;
  return hash_text(hash_text(hash_text(digest, condition), rules.until),
                   rules.setup ? rules.setup->script : "");
}

}  // namespace

Signature Signature::of(const Workflow& workflow, TaskId task, const std::string& workflow_name) {
  const Task& own = workflow.tasks[task];
  const Step& step = workflow.step_of(task);
  Signature signature{.command = digest_of_commands(step), .setting = hash_text(0, own.dir)};
  // Sums do not depend on order.
  for (const auto& variable : own.variables)
    signature.variables += is_defining(variable) ? digest_of(variable) : 0;
  signature.family =
      hash_pair(hash_text(hash_text(signature.setting, workflow_name), step.name), signature.variables);
  for (const auto& variable : step.env)
    signature.variables += is_overridden(own, variable.first) ? 0 : digest_of(variable);
  for (const NamedFiles& named : own.named_files) {
    std::uint64_t digest = hash_text(named.is_array ? 2 : 1, named.variable);
    for (const DeclaredInput& file : named.paths) digest = hash_text(digest, file.path);
    signature.command += digest;
  }

  for (const FileId id : own.role == Role::work ? std::span(own.outputs) : std::span<const FileId>()) {
    const File& file = workflow.files[id];
    const std::uint64_t digest = hash_text(file.is_updated ? 2 : 1, file.path);
    signature.setting += digest;
    signature.key += file.is_updated || is_node_local(file.path) ? 0 : digest;
  }
  int iteration = 0;
  if (const auto expansion = workflow.expansions.find(task); expansion != workflow.expansions.end()) {
    iteration = expansion->second.iteration;
    for (const Source& source : expansion->second.sources)
      signature.setting = hash_text(signature.setting, source.path);
  }
  if (signature.key == 0)
    signature.key = hash_pair(hash_pair(signature.family, static_cast<std::uint64_t>(own.role)), iteration);
  return signature;
}

Variables defining_variables(const Workflow& workflow, TaskId task) {
  Variables variables = workflow.step_of(task).env;
  std::erase_if(variables,
                [&](const auto& variable) { return is_overridden(workflow.tasks[task], variable.first); });
  std::ranges::copy_if(workflow.tasks[task].variables, std::back_inserter(variables), is_defining);
  return variables;
}

std::uint32_t short_digest_of(const Variables::value_type& variable) {
  return static_cast<std::uint32_t>(digest_of(variable));
}

}  // namespace weft
