#include "planner/model/job_kinds.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "planner/model/needs.hpp"

namespace weft {

JobAmount JobAmount::of(int nodes, const Resources& each) {
  const std::int64_t count = nodes;
  return {1, count, count * each.cores, each.memory == kUnlimitedMemory ? 0 : count * each.memory.count,
          count * each.gpus};
}

bool JobAmount::covers(const JobAmount& other) const {
  return jobs >= other.jobs && nodes >= other.nodes && cores >= other.cores && bytes >= other.bytes &&
         gpus >= other.gpus;
}

JobAmount JobAmount::operator+(const JobAmount& other) const {
  return {jobs + other.jobs, nodes + other.nodes, cores + other.cores, bytes + other.bytes,
          gpus + other.gpus};
}

JobAmount JobAmount::operator-(const JobAmount& other) const {
  return {jobs - other.jobs, nodes - other.nodes, cores - other.cores, bytes - other.bytes,
          gpus - other.gpus};
}

bool JobKind::suits(const Step& step, const Platform& platform) const {
  return nodes == step.nodes && can_hold(platform.nodes[first_node], step);
}

Resources JobKind::shape_for(const Resources& peak) const {
  if (is_whole) return capacity;
  const int cores = (peak.cores + cores_at_once - 1) / cores_at_once * cores_at_once;
  const Bytes memory = capacity.memory == kUnlimitedMemory
                           ? kUnlimitedMemory
                           : std::max(peak.memory, Bytes{memory_per_core.count * cores});
  return least_of({cores, memory, peak.gpus}, capacity);
}

double JobKind::share_of(const Resources& shape) const {
  const auto share = [](auto part, auto whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
  };
  return std::max(
      {share(shape.cores, capacity.cores), share(shape.gpus, capacity.gpus),
       capacity.memory == kUnlimitedMemory ? 0 : share(shape.memory.count, capacity.memory.count)});
}

Seconds JobKind::time_to_start(Seconds run_time, bool saves_state) const {
  // Another job costs less than a task that is cut off. One that is too long for any job still gets a new
  // one, as its estimate may be wrong.
  constexpr double kMargin = 1.5;
  return sooner(run_time * kMargin, longest * (saves_state ? 0.5 : 0.9));
}

void JobKinds::add(JobKind kind, const Node& example, Platform& platform) {
  kind.first_node = static_cast<NodeId>(platform.nodes.size());
  for (int index = 0; index < kind.most_jobs * kind.nodes; ++index) {
    Node node = example;
    node.name = fmt::format("{}.{}", kind.name, platform.nodes.size());
    node.capacity = kind.capacity;
    platform.nodes.add(std::move(node));
  }
  kinds.push_back(std::move(kind));
}

bool JobKinds::has_kind_for(const Step& step, const Platform& platform) const {
  return std::ranges::any_of(kinds, [&](const JobKind& kind) { return kind.suits(step, platform); });
}

bool JobKinds::has_place_for(const Step& step, const Platform& platform) const {
  return has_kind_for(step, platform) || (step.nodes == 1 && can_hold(platform.nodes[NodeId{0}], step));
}

}  // namespace weft
