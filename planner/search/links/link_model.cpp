#include "planner/search/links/link_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "weft/model/local_path.hpp"

namespace weft {
namespace {

/// A task that needs a large share of the node's memory or GPUs keeps others off as many of its cores.
std::size_t cores_taken(const Resources& needs, const Resources& capacity) {
  const auto share = [](auto part, auto whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
  };
  const double most =
      std::max(share(needs.memory.count, capacity.memory.count), share(needs.gpus, capacity.gpus));
  return std::clamp(std::max(needs.cores, static_cast<int>(most * capacity.cores)), 1,
                    std::max(capacity.cores, 1));
}

}  // namespace

LinkModel::LinkModel(const Costs& costs)
    : costs_(&costs),
      inputs_(costs.graph().vertex_count()),
      hosts_(costs.node_count()),
      times_(costs.graph().vertex_count()) {
  const Workflow& workflow = costs.workflow();
  // Only the files that travel are numbered.
  IdVector<FileId, std::optional<FileId>> numbers(workflow.files.size());
  for (const TaskId vertex : costs.graph().vertices()) {
    for (const FileId id : workflow.own_inputs(vertex)) {
      const File& file = workflow.files[id];
      if (!file.writer || !is_node_local(file.path)) continue;
      if (!numbers[id]) numbers[id] = static_cast<FileId>(file_count_++);
      inputs_[vertex].push_back(
          {numbers[id].value_or(id), *file.writer, static_cast<double>(file.size.count)});
    }
  }
  for (const NodeId node : costs.nodes())
    hosts_[node].seconds_per_byte = costs.network().own_seconds_per_byte(node);
}

Seconds LinkModel::arrival_of(const Input& input, NodeId node) {
  const Slot& written = times_[input.writer];
  if (written.node == node) return written.end;
  Host& to = hosts_[node];
  auto& [evaluation, arrival] = to.arrivals[input.file];
  if (std::exchange(evaluation, evaluation_) == evaluation_) return arrival;
  Host& from = hosts_[written.node];
  // The two ends need not be free at once, as transfers that overlap share a link.
  const Seconds sent = later(written.end, from.sends_until);
  const Seconds received = later(written.end, to.receives_until);
  from.sends_until = sent + Seconds(input.bytes * from.seconds_per_byte);
  to.receives_until = received + Seconds(input.bytes * to.seconds_per_byte);
  const Wire& wire = costs_->network().wire(written.node, node);
  return arrival =
             later(sent, received) + Seconds(wire.seconds_per_file + (input.bytes * wire.seconds_per_byte));
}

Seconds LinkModel::arrival_through(TaskId join, NodeId node) {
  auto& [evaluation, arrival] = hosts_[node].join_arrivals[costs_->graph().number_of_join(join)];
  if (std::exchange(evaluation, evaluation_) == evaluation_) return arrival;
  arrival = Seconds{0};
  for (const Input& input : inputs_[join]) arrival = later(arrival, arrival_of(input, node));
  return arrival;
}

Seconds LinkModel::ready_time(TaskId task, NodeId node) {
  const Graph& graph = costs_->graph();
  Seconds ready{0};
  for (const Input& input : inputs_[task]) ready = later(ready, arrival_of(input, node));
  for (const Edge& edge : graph.parents(task)) {
    ready = later(ready, times_[edge.parent].end);
    if (graph.is_join(edge.parent)) ready = later(ready, arrival_through(edge.parent, node));
  }
  return ready;
}

void LinkModel::run(TaskId task, NodeId node) {
  Host& host = hosts_[node];
  const Resources& capacity = costs_->platform().nodes[node].capacity;
  if (host.cores.empty()) {
    host.cores.resize(std::max(capacity.cores, 1));
    host.arrivals.resize(file_count_);
    host.join_arrivals.resize(costs_->graph().vertex_count() - costs_->task_count());
    used_.push_back(node);
  }
  const auto taken =
      static_cast<std::ptrdiff_t>(host.cores.size() == 1 ? 1 : cores_taken(costs_->needs(task), capacity));
  const Seconds start = later(ready_time(task, node), host.cores[taken - 1]);
  const Seconds end = start + costs_->run_time(task, node);
  times_[task] = {node, start, end};
  const auto rest = host.cores.begin() + taken;
  const auto after = std::upper_bound(rest, host.cores.end(), end);
  std::fill(std::copy(rest, after, host.cores.begin()), after, end);
}

Seconds LinkModel::score(const Assignment& assignment, Seconds limit) {
  constexpr double kWeightOfMean = 0.2;
  ++evaluation_;
  for (const NodeId node : std::exchange(used_, {})) {
    hosts_[node].cores.clear();
    hosts_[node].sends_until = hosts_[node].receives_until = Seconds{0};
  }
  const Graph& graph = costs_->graph();
  const double weight = kWeightOfMean / static_cast<double>(costs_->task_count());
  Seconds makespan{0};
  Seconds mean{0};
  for (const TaskId vertex : assignment.order) {
    if (graph.is_join(vertex)) {
      Seconds& end = times_[vertex].end = Seconds{0};
      for (const Edge& edge : graph.parents(vertex)) end = later(end, times_[edge.parent].end);
      continue;
    }
    run(vertex, assignment.nodes[vertex]);
    makespan = later(makespan, times_[vertex].end);
    mean += times_[vertex].end * weight;
    if (makespan + mean > limit) return kNever;
  }
  return makespan + mean;
}

}  // namespace weft
