#include "bench/corpus/data_heavy_pairs.hpp"

#include <set>

#include "weft/formats/formats.hpp"
#include "weft/model/costs.hpp"

namespace weft::bench {
namespace {

bool is_data_heavy(const Costs& costs) {
  Seconds running{0};
  Seconds transferring{0};
  for (const TaskId task : costs.tasks()) running += costs.mean_run_time(task);
  for (const Edge& edge : costs.graph().edges()) transferring += costs.mean_transfer_time(edge);
  return transferring >= running / 10;
}

}  // namespace

std::vector<PublicPair> read_data_heavy_pairs(const std::filesystem::path& corpus) {
  const std::vector platforms{read_platform(corpus / "plan-quality/slow-links.yaml"),
                              parse_platform("{network: {bandwidth: 20kB/s}, nodes: {'n[1-8]': }}", "eight"),
                              read_platform(corpus / "platforms/gridpp_grid_2004.xml")};
  std::vector<PublicPair> pairs;
  std::set<std::string> seen;
  for (const PublicPair& pair : read_public_pairs(corpus)) {
    if (!seen.insert(pair.workflow.source).second) continue;
    for (const Platform& platform : platforms) {
      if (is_data_heavy(Costs(pair.workflow, platform, CostModel::classic)))
        pairs.push_back({pair.workflow, platform});
    }
  }
  return pairs;
}

}  // namespace weft::bench
