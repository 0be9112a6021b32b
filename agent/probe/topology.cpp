#include "agent/probe/topology.hpp"

#include <fmt/core.h>
#include <hwloc.h>

#include "base/os/fd.hpp"

namespace weft::agent {
namespace {

using CpuSet = std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)>;

}  // namespace

Topology::Topology() : topology_(nullptr, hwloc_topology_destroy) {
  hwloc_topology_t topology = nullptr;
  if (hwloc_topology_init(&topology) != 0) os::throw_errno("cannot read this machine's topology");
  topology_.reset(topology);
  hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM);
  if (hwloc_topology_load(topology) != 0) os::throw_errno("cannot read this machine's topology");
  // hwloc honours cpusets by itself, but not the affinity that Slurm's task/affinity sets.
  const CpuSet allowed(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  if (hwloc_get_cpubind(topology, allowed.get(), HWLOC_CPUBIND_PROCESS) == 0)
    hwloc_topology_restrict(topology, allowed.get(), 0);
  for (hwloc_obj_t cpu = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); cpu != nullptr;
       cpu = cpu->next_cousin) {
    cpus_.push_back(cpu->os_index);
  }
}

std::int64_t Topology::memory_bytes() const {
  return static_cast<std::int64_t>(hwloc_get_root_obj(topology_.get())->total_memory);
}

std::string Topology::describe() const {
  const auto count = [this](hwloc_obj_type_t type, std::string_view noun) {
    const int number = hwloc_get_nbobjs_by_type(topology_.get(), type);
    return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
  };
  hwloc_obj_t package = hwloc_get_obj_by_type(topology_.get(), HWLOC_OBJ_PACKAGE, 0);
  const char* model = package == nullptr ? nullptr : hwloc_obj_get_info_by_name(package, "CPUModel");
  return fmt::format("{}: {}, {}, {}, {}", model == nullptr ? "unknown processor" : model,
                     count(HWLOC_OBJ_PACKAGE, "package"), count(HWLOC_OBJ_NUMANODE, "NUMA node"),
                     count(HWLOC_OBJ_CORE, "core"), count(HWLOC_OBJ_PU, "thread"));
}

void Topology::bind_this_thread(std::span<const unsigned> cpus) const {
  const CpuSet set(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  for (const unsigned cpu : cpus) hwloc_bitmap_set(set.get(), cpu);
  if (hwloc_set_cpubind(topology_.get(), set.get(), HWLOC_CPUBIND_THREAD) != 0)
    os::throw_errno("cannot bind to cores");
}

}  // namespace weft::agent
