#include "weft/resume/fingerprints.hpp"

#include <xxhash.h>

namespace weft {
namespace {

/// Sums of these do not depend on order.
enum Role : std::uint8_t { command, variable, folder, input, output, parent };

std::uint64_t hash_of(std::uint64_t seed, std::string_view text) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::uint64_t hash_of(const Variables& variables) {
  std::uint64_t sum = 0;
  for (const auto& [name, value] : variables) sum += hash_of(hash_of(Role::variable, name), value);
  return sum;
}

std::uint64_t hash_of(const Command& run) {
  if (const auto* script = std::get_if<std::string>(&run)) return hash_of(Role::command, *script);
  std::uint64_t hash = ~std::uint64_t{Role::command};
  for (const std::string& argument : std::get<std::vector<std::string>>(run)) hash = hash_of(hash, argument);
  return hash;
}

}  // namespace

PerTask<Fingerprint> fingerprints_of(const Workflow& workflow, const StampOf& stamp_of) {
  IdVector<FileId, std::optional<std::uint64_t>> stamps;
  for (const File& file : workflow.files) {
    const std::optional<std::string> stamp = file.writer ? std::nullopt : stamp_of(file);
    const FileId id = stamps.add(file.writer ? std::optional<std::uint64_t>(0) : std::nullopt);
    if (stamp) stamps[id] = hash_of(hash_of(Role::input, file.path), *stamp);
  }
  IdVector<StepId, std::uint64_t> steps;
  for (const Step& step : workflow.steps) steps.add(hash_of(step.command) + hash_of(step.env));

  const Graph& graph = workflow.graph;
  PerTask<Fingerprint> prints(graph.vertex_count());
  for (const TaskId vertex : graph.order()) {
    Fingerprint& print = prints[vertex];
    for (const FileId file : workflow.own_inputs(vertex)) {
      print.definition += hash_of(Role::input, workflow.files[file].path);
      print.inputs += stamps[file].value_or(0);
      print.lacks_input |= !stamps[file];
    }
    for (const Edge& edge : graph.parents(vertex)) {
      const bool is_join = graph.is_join(edge.parent);
      print.definition +=
          is_join ? prints[edge.parent].definition : hash_of(Role::parent, workflow.tasks[edge.parent].name);
      print.inputs += is_join ? prints[edge.parent].inputs : 0;
      print.lacks_input |= is_join && prints[edge.parent].lacks_input;
    }
    if (graph.is_join(vertex)) continue;
    const Task& task = workflow.tasks[vertex];
    print.definition += steps[task.step] + hash_of(task.variables) + hash_of(Role::folder, task.dir);
    for (const FileId file : task.outputs)
      print.definition += hash_of(Role::output, workflow.files[file].path);
  }
  prints.resize(workflow.tasks.size());
  return prints;
}

}  // namespace weft
