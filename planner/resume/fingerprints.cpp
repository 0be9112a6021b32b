#include "weft/resume/fingerprints.hpp"

#include <algorithm>

#include <xxhash.h>

namespace weft {
namespace {

/// Sums of these do not depend on order.
enum Aspect : std::uint8_t {
  command,
  variable,
  folder,
  input,
  output,
  parent,
  condition,
  until,
  setup,
  source
};

std::uint64_t hash_of(std::uint64_t seed, std::string_view text) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::uint64_t hash_of(const Variables& variables) {
  std::uint64_t sum = 0;
  for (const auto& [name, value] : variables) sum += hash_of(hash_of(Aspect::variable, name), value);
  return sum;
}

std::uint64_t hash_of(const Command& run) {
  if (const auto* script = std::get_if<std::string>(&run)) return hash_of(Aspect::command, *script);
  std::uint64_t hash = ~std::uint64_t{Aspect::command};
  for (const std::string& argument : std::get<std::vector<std::string>>(run)) hash = hash_of(hash, argument);
  return hash;
}

std::uint64_t hash_of(const Rules& rules) {
  const auto if_any = [](Aspect aspect, const std::string& script) {
    return script.empty() ? 0 : hash_of(aspect, script);
  };
  return if_any(Aspect::condition, rules.condition) + if_any(Aspect::until, rules.until) +
         (rules.setup ? hash_of(Aspect::setup, rules.setup->script) : 0);
}

std::uint64_t hash_of_sources(const Workflow& workflow, TaskId task) {
  const auto opening = workflow.openings.find(task);
  if (opening == workflow.openings.end()) return 0;

  std::uint64_t hash = Aspect::source;
  for (const Source& source : opening->second.sources) hash = hash_of(hash, source.path);
  return hash;
}

/// Each file is looked at once, when it is first asked for.
class Stamps {
 public:
  Stamps(const Workflow& workflow, const StampOf& stamp_of)
      : files_(&workflow.files), stamp_of_(&stamp_of), is_known_(files_->size()), stamps_(files_->size()) {}

  std::optional<std::uint64_t> of(FileId id) {
    const File& file = (*files_)[id];
    if (file.writer) return 0;
    if (is_known_[id]) return stamps_[id];
    is_known_[id] = true;
    if (const auto stamp = (*stamp_of_)(file))
      stamps_[id] = hash_of(hash_of(Aspect::input, file.path), *stamp);
    return stamps_[id];
  }

 private:
  const IdVector<FileId, File>* files_;
  const StampOf* stamp_of_;
  IdVector<FileId, bool> is_known_;
  IdVector<FileId, std::optional<std::uint64_t>> stamps_;
};

/// Of its inputs and parents.
Fingerprint print_of_surroundings(const Workflow& workflow, TaskId vertex, std::span<const TaskId> pieces,
                                  const PerTask<Fingerprint>& prints, Stamps& stamps) {
  const Graph& graph = workflow.graph;
  // A join of a piece has no parent outside it.
  const auto is_outside = [&](TaskId other) {
    return !graph.is_join(vertex) && !graph.is_join(other) &&
           std::ranges::upper_bound(pieces, other) != std::ranges::upper_bound(pieces, vertex);
  };
  Fingerprint print;
  for (const FileId file : workflow.own_inputs(vertex)) {
    if (is_outside(workflow.files[file].writer.value_or(vertex))) continue;
    print.definition += hash_of(Aspect::input, workflow.files[file].path);
    print.inputs += stamps.of(file).value_or(0);
    print.lacks_input |= !stamps.of(file);
  }
  for (const Edge& edge : graph.parents(vertex)) {
    if (graph.is_join(edge.parent)) {
      print.definition += prints[edge.parent].definition;
      print.inputs += prints[edge.parent].inputs;
      print.lacks_input |= prints[edge.parent].lacks_input;
    } else if (!is_outside(edge.parent)) {
      print.definition += hash_of(Aspect::parent, workflow.tasks[edge.parent].name);
    }
  }
  return print;
}

}  // namespace

PerTask<Fingerprint> fingerprints_of(const Workflow& workflow, const StampOf& stamp_of,
                                     std::span<const TaskId> pieces) {
  Stamps stamps(workflow, stamp_of);
  IdVector<StepId, std::uint64_t> steps;
  for (const Step& step : workflow.steps)
    steps.add(hash_of(step.command) + hash_of(step.env) + hash_of(step.rules()));

  const Graph& graph = workflow.graph;
  PerTask<Fingerprint> prints(graph.vertex_count());
  for (const TaskId vertex : graph.order()) {
    if (!pieces.empty() && vertex < pieces.front()) continue;
    prints[vertex] = print_of_surroundings(workflow, vertex, pieces, prints, stamps);
    Fingerprint& print = prints[vertex];
    if (graph.is_join(vertex)) continue;
    const Task& task = workflow.tasks[vertex];
    print.definition += steps[task.step] + hash_of(task.variables) + hash_of(Aspect::folder, task.dir) +
                        hash_of_sources(workflow, vertex);
    for (const FileId file : task.outputs)
      print.definition += hash_of(Aspect::output, workflow.files[file].path);
  }
  prints.resize(workflow.tasks.size());
  return prints;
}

}  // namespace weft
