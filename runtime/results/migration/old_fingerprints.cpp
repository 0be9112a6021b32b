#include "runtime/results/migration/old_fingerprints.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/disk/hash.hpp"

namespace weft {
/// The kinds of thing that are hashed.
namespace {

/// Each aspect seeds its own hashes, which are then summed so that order does not matter.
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

std::uint64_t hash_of(const Variables& variables) {
  std::uint64_t sum = 0;
  for (const auto& [name, value] : variables) sum += hash_text(hash_text(Aspect::variable, name), value);
  return sum;
}

std::uint64_t hash_of(const Command& run) {
  if (const auto* script = std::get_if<std::string>(&run)) return hash_text(Aspect::command, *script);
  std::uint64_t hash = ~std::uint64_t{Aspect::command};
  for (const std::string& argument : std::get<std::vector<std::string>>(run))
    hash = hash_text(hash, argument);
  return hash;
}

std::uint64_t hash_of(const Rules& rules) {
  const auto if_any = [](Aspect aspect, const std::string& script) {
    return script.empty() ? 0 : hash_text(aspect, script);
  };
  return if_any(Aspect::condition, rules.condition) + if_any(Aspect::until, rules.until) +
         (rules.setup ? hash_text(Aspect::setup, rules.setup->script) : 0);
}

std::uint64_t hash_of_sources(const Workflow& workflow, TaskId task) {
  const auto expansion = workflow.expansions.find(task);
  if (expansion == workflow.expansions.end()) return 0;

  std::uint64_t hash = Aspect::source;
  for (const Source& source : expansion->second.sources) hash = hash_text(hash, source.path);
  return hash;
}

/// Gives the size and time of each plain file of the input, or nothing if the input is gone.
std::optional<std::string> stamp_of(const File& input, const Disk& disk) {
  constexpr std::int64_t kNanoseconds = 1'000'000'000;
  const std::vector<std::string> paths =
      input.is_pattern ? disk.matches_of(input.path) : std::vector{input.path};
  if (!disk.stat(input.path) && (!input.is_pattern || paths.empty())) return std::nullopt;
  std::string stamp;
  for (const std::string& path : paths) {
    if (const auto info = disk.stat(path); info && info->is_file())
      stamp += fmt::format("{} {} {}.{}\n", path.substr(path.rfind('/') + 1), info->size,
                           info->modified / kNanoseconds, info->modified % kNanoseconds);
  }
  return stamp;
}

/// Caches the hash of each input's stamp, so that a file is looked at only once.
class Stamps {
 public:
  Stamps(const Workflow& workflow, const Disk& disk)
      : files_(&workflow.files), disk_(&disk), is_known_(files_->size()), stamps_(files_->size()) {}

  std::optional<std::uint64_t> of(FileId id) {
    const File& file = (*files_)[id];
    if (file.writer) return 0;
    if (is_known_[id]) return stamps_[id];
    is_known_[id] = true;
    if (const auto stamp = stamp_of(file, *disk_))
      stamps_[id] = hash_text(hash_text(Aspect::input, file.path), *stamp);
    return stamps_[id];
  }

 private:
  const IdVector<FileId, File>* files_;
  const Disk* disk_;
  IdVector<FileId, bool> is_known_;
  IdVector<FileId, std::optional<std::uint64_t>> stamps_;
};

/// Gives the part of the fingerprint that comes from the vertex's inputs and parents.
OldFingerprint fingerprint_of_inputs(const Workflow& workflow, TaskId vertex,
                                     std::span<const TaskId> fragments,
                                     const PerTask<OldFingerprint>& fingerprints, Stamps& stamps) {
  const Graph& graph = workflow.graph;
  // A fragment's join has no parent outside the fragment.
  const auto is_outside = [&](TaskId other) {
    return !graph.is_join(vertex) && !graph.is_join(other) &&
           std::ranges::upper_bound(fragments, other) != std::ranges::upper_bound(fragments, vertex);
  };
  OldFingerprint fingerprint;
  for (const FileId file : workflow.own_inputs(vertex)) {
    if (is_outside(workflow.files[file].writer.value_or(vertex))) continue;
    fingerprint.definition += hash_text(Aspect::input, workflow.files[file].path);
    fingerprint.inputs += stamps.of(file).value_or(0);
    fingerprint.lacks_input |= !stamps.of(file);
  }
  for (const Edge& edge : graph.parents(vertex)) {
    if (graph.is_join(edge.parent)) {
      fingerprint.definition += fingerprints[edge.parent].definition;
      fingerprint.inputs += fingerprints[edge.parent].inputs;
      fingerprint.lacks_input |= fingerprints[edge.parent].lacks_input;
    } else if (!is_outside(edge.parent)) {
      fingerprint.definition += hash_text(Aspect::parent, workflow.tasks[edge.parent].name);
    }
  }
  return fingerprint;
}

}  // namespace

PerTask<OldFingerprint> old_fingerprints_of(const Workflow& workflow, const Disk& disk,
                                            std::span<const TaskId> fragments) {
  Stamps stamps(workflow, disk);
  IdVector<StepId, std::uint64_t> steps;
  for (const Step& step : workflow.steps)
    steps.add(hash_of(step.command) + hash_of(step.env) + hash_of(step.rules()));

  const Graph& graph = workflow.graph;
  PerTask<OldFingerprint> fingerprints(graph.vertex_count());
  for (const TaskId vertex : graph.order()) {
    if (!fragments.empty() && vertex < fragments.front()) continue;
    fingerprints[vertex] = fingerprint_of_inputs(workflow, vertex, fragments, fingerprints, stamps);
    OldFingerprint& fingerprint = fingerprints[vertex];
    if (graph.is_join(vertex)) continue;
    const Task& task = workflow.tasks[vertex];
    fingerprint.definition += steps[task.step] + hash_of(task.variables) +
                              hash_text(Aspect::folder, task.dir) + hash_of_sources(workflow, vertex);
    for (const FileId file : task.outputs)
      fingerprint.definition += hash_text(Aspect::output, workflow.files[file].path);
  }
  fingerprints.resize(workflow.tasks.size());
  return fingerprints;
}

}  // namespace weft
