#include "tests/oracle/layered_graph.hpp"

#include <random>
#include <set>
#include <vector>

#include <fmt/format.h>

namespace weft::plain {

std::string LayeredGraph::workflow_yaml() const {
  std::mt19937 random(seed);
  const auto between = [&](double least, double most) {
    return least + ((most - least) * static_cast<double>(random()) * 0x1p-32);
  };
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  const char* const folder = has_local_files ? "$WEFT_LOCAL/" : "";
  std::vector<std::string> inputs(tasks);
  std::vector<std::string> outputs(tasks);
  for (int task = width; task < tasks; ++task) {
    std::set<int> parents;
    for (int count = 1 + below(3); count > 0; --count)
      parents.insert((((task / width) - 1) * width) + below(width));
    for (const int parent : parents) {
      inputs[task] += fmt::format("{}{}-{}, ", folder, parent, task);
      outputs[parent] +=
          fmt::format("{}{}-{}: {:.0f}, ", folder, parent, task, between(10, 100) * transfer_ratio * 1e6);
    }
  }
  std::string yaml = "defaults: {run: x}\ntasks:\n";
  for (int task = 0; task < tasks; ++task) {
    const double mean = between(10, 100);
    std::vector<std::string> times;
    for (int node = 0; node < nodes && variation > 0; ++node) {
      times.push_back(fmt::format("p{}: {:.3f}", node, mean * between(1 - variation, 1 + variation)));
    }
    const std::string estimate =
        times.empty() ? fmt::format("{:.3f}", mean) : fmt::format("{{{}}}", fmt::join(times, ", "));
    yaml += fmt::format("  t{}: {{estimate: {}, cores: {}, inputs: [{}], outputs: {{{}}}}}\n", task, estimate,
                        1 + below(most_cores), inputs[task], outputs[task]);
  }
  return yaml;
}

std::string LayeredGraph::platform_yaml() const {
  return fmt::format("network: {{bandwidth: 1MB/s}}\nnodes:\n  p[0-{}]: {{cores: {}}}\n", nodes - 1,
                     most_cores > 1 ? 2 * most_cores : 1);
}

}  // namespace weft::plain
