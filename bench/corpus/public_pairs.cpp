#include "bench/corpus/public_pairs.hpp"

#include <sstream>

#include "weft/formats/formats.hpp"

namespace weft::bench {

std::vector<PublicPair> read_public_pairs(const std::filesystem::path& corpus) {
  std::istringstream table(read_input(corpus / "plan-quality/reference.tsv"));
  std::string heading;
  std::getline(table, heading);
  std::vector<PublicPair> pairs;
  for (std::string workflow, platform, unused; table >> workflow >> platform;) {
    pairs.push_back({read_workflow(corpus / workflow), read_platform(corpus / "plan-quality" / platform)});
    table >> unused >> unused >> pairs.back().best_known_makespan >> unused;
  }
  return pairs;
}

}  // namespace weft::bench
