#include "tests/site/drawn_site.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

namespace weft::test {
namespace {

constexpr int kNodes = 3;

constexpr auto kShapes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"plain", "CoresPerSocket=8 ThreadsPerCore=1 RealMemory=16000"},
    {"threads", "CoresPerSocket=4 ThreadsPerCore=2 RealMemory=8000"},
    {"reserved", "CoresPerSocket=4 ThreadsPerCore=1 RealMemory=6000 MemSpecLimit=1500"},
    {"gpus", "CoresPerSocket=6 ThreadsPerCore=1 RealMemory=12000 Gres=gpu:2"},
});

}  // namespace

std::string NodePool::take(std::size_t kind) {
  return fmt::format("{}{}", kShapes.at(kind).first, ++taken_.at(kind));
}

std::vector<std::string> NodePool::settings() const {
  std::vector<std::string> lines;
  int port = 21000;
  for (std::size_t kind = 0; kind < kKinds; port += taken_.at(kind++)) {
    // As with the cluster's own nodes on paper, each address is a closed port of the head.
    lines.push_back(fmt::format(
        "NodeName={0}[1-{1}] NodeAddr=head Port=[{2}-{3}] State=CLOUD Feature={0} Sockets=1 {4}",
        kShapes.at(kind).first, taken_.at(kind), port + 1, port + taken_.at(kind), kShapes.at(kind).second));
  }
  return lines;
}

DrawnSite::DrawnSite(int number, NodePool& pool, std::mt19937& random)
    : name(fmt::format("site{}", number)), random_(&random) {
  std::string partition = fmt::format("create PartitionName={} Nodes={}", name, draw_nodes(pool));
  draw_workflow();
  partition += partition_limits();
  if (one_time_in(3)) {
    partition += fmt::format(" QOS={}floor", name);
    qos_commands = fmt::format("add qos {}floor{}\n", name, qos_limits());
  }
  partition_command = partition + "\n";
  qos_commands += fmt::format("add qos {}{}", name, qos_limits());
  std::vector<std::string_view> flags;
  for (const char* flag : {"OverPartQOS", "DenyOnLimit", "PartitionTimeLimit"}) {
    if (one_time_in(5)) flags.emplace_back(flag);
  }
  qos_commands += flags.empty() ? "\n" : fmt::format(" Flags={}\n", fmt::join(flags, ","));

  std::string parent = "root";
  if (one_time_in(4)) {
    parent = name + "faculty";
    association_commands = fmt::format("add account {}{}\n", parent, shared_limits());
  }
  association_commands += fmt::format("add account {} Parent={}{}\n", name, parent, shared_limits());
  association_commands +=
      fmt::format("add user researcher Account={0} QOS={0} DefaultQOS={0}{1}\n", name, shared_limits());
}

// The standard distributions differ between libraries, and the same seed should give the same sites.
int DrawnSite::one_of(std::initializer_list<int> values) {
  return values.begin()[(*random_)() % values.size()];
}

std::string DrawnSite::some_resources(int scale) {
  switch (one_of({0, 0, 1, 1, 2, 3, 4})) {
    case 0:
      return fmt::format("cpu={}", scale * one_of({1, 2, 3, 5, 8, 13}));
    case 1:
      return fmt::format("mem={}", scale * one_of({500, 1000, 3000, 7000, 20000}));
    case 2:
      return fmt::format("node={}", scale * one_of({1, 2}));
    case 3:
      return fmt::format("billing={}", scale * one_of({3, 7, 15}));
    default:
      return fmt::format("gres/gpu={}", scale * one_of({0, 1, 3}));
  }
}

std::string DrawnSite::shared_limits() {
  std::string limits;
  for (const char* key : {"MaxTRESPerJob", "MaxTRESPerNode", "GrpTRES"}) {
    if (one_time_in(6)) limits += fmt::format(" {}={}", key, some_resources(1));
  }
  for (const char* key : {"MaxTRESMinsPerJob", "GrpTRESRunMins", "GrpTRESMins"}) {
    if (one_time_in(12)) limits += fmt::format(" {}={}", key, some_resources(one_of({10, 100})));
  }
  for (const char* key : {"MaxWall", "MaxWall", "GrpWall"}) {
    if (one_time_in(10)) return limits + fmt::format(" {}={}", key, one_of({2, 20, 600}));
  }
  return limits;
}

std::string DrawnSite::qos_limits() {
  std::string limits = shared_limits();
  for (const char* key : {"MaxTRESPerUser", "MaxTRESPerAccount"}) {
    if (one_time_in(4)) limits += fmt::format(" {}={}", key, some_resources(1));
  }
  if (!one_time_in(6)) return limits;
  const Size least{one_of({1, 1, 2}), one_of({1, 3, 10}), one_of({1, 2500}), one_of({0, 0, 0, 1})};
  minimums_.push_back(least);
  return limits + fmt::format(" MinTRESPerJob=node={},cpu={},mem={},gres/gpu={}", least.nodes, least.cpus,
                              least.mebibytes, least.gpus);
}

std::string DrawnSite::partition_limits() {
  std::string limits;
  if (one_time_in(2)) limits += fmt::format(" MaxTime={}", one_of({30, 240}));
  if (one_time_in(2)) limits += fmt::format(" DefaultTime={}", one_of({10, 30}));
  if (one_time_in(6)) limits += one_time_in(3) ? " MinNodes=2" : " MaxNodes=2";
  if (one_time_in(8)) limits += fmt::format(" MaxCPUsPerNode={}", one_of({2, 4}));
  if (one_time_in(3))
    limits += fmt::format(" {}={}", one_time_in(3) ? "MaxMemPerNode" : "MaxMemPerCPU", one_of({950, 1900}));
  if (one_time_in(4)) limits += " TRESBillingWeights=CPU=1,Mem=0.5G,GRES/gpu=4";
  if (one_time_in(15)) limits += " OverSubscribe=EXCLUSIVE";
  return limits;
}

std::string DrawnSite::draw_nodes(NodePool& pool) {
  const int usual = one_of({0, 1, 2, 3});
  std::vector<std::string> names;
  while (names.size() < kNodes) {
    const std::size_t kind = one_time_in(4) ? one_of({0, 1, 2, 3}) : usual;
    kinds_.emplace_back(kShapes.at(kind).first);
    names.push_back(pool.take(kind));
  }
  return fmt::to_string(fmt::join(names, ","));
}

void DrawnSite::draw_workflow() {
  const bool has_gpus = std::ranges::count(kinds_, "gpus") > 0;
  task_ = {one_of({1, 1, 1, 1, 1, 1, 1, 2}), one_of({1, 1, 1, 2, 3}), one_of({100, 100, 800, 2000}),
           has_gpus ? one_of({0, 1}) : 0};
  const int seconds = one_of({0, 20, 600});
  workflow = fmt::format(
      "tasks: {{t: {{run: x, foreach: {{i: 1..{}}}, nodes: {}, cores: {}, memory: {}M, gpus: {}{}}}}}",
      one_of({1, 6, 30}), task_.nodes, task_.cpus, task_.mebibytes, task_.gpus,
      seconds == 0 ? "" : fmt::format(", estimate: {}s", seconds));
}

std::vector<std::string> DrawnSite::smallest_requests() const {
  std::set<std::string> requests;
  for (int nodes = task_.nodes; nodes <= kNodes; ++nodes) {
    const auto on_each = [&](int need, int in_all) { return std::max(need, (in_all + nodes - 1) / nodes); };
    for (const Size& least : minimums_) {
      const int gpus = on_each(task_.gpus, least.gpus);
      const std::string request =
          fmt::format("--time=1 --nodes={} --ntasks-per-node=1 --cpus-per-task={} --mem={}{}", nodes,
                      on_each(task_.cpus, least.cpus), on_each(task_.mebibytes, least.mebibytes),
                      gpus > 0 ? fmt::format(" --gres=gpu:{}", gpus) : "");
      requests.insert(request);
      for (const std::string& kind : kinds_) {
        if (const auto count = std::ranges::count(kinds_, kind); count >= nodes && count < kNodes)
          requests.insert(fmt::format("{} --constraint={}", request, kind));
      }
    }
  }
  return {requests.begin(), requests.end()};
}

}  // namespace weft::test
