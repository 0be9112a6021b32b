#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"

namespace weft {

/// Several algorithms on several workflows and platforms. docs/planning.md defines the measures; one is empty
/// where it would divide by zero.
struct Comparison {
  struct Result {
    std::string workflow;
    std::string platform;
    std::string algorithm;
    Seconds makespan{0};
    Seconds lower_bound{0};
    Seconds planning{0};
    std::optional<double> length_ratio;
    std::optional<double> speedup;
    std::optional<double> efficiency;
    std::optional<double> load_spread;
    std::optional<double> scalability;
    std::optional<double> adaptability;
  };

  /// One algorithm over all pairs of a workflow and a platform, with each pair's best makespan as 1.
  struct Standing {
    std::string algorithm;
    double geometric_mean = 1;
    double worst = 1;
    /// Pairs on which none was clearly better.
    std::size_t wins = 0;
    Seconds planning{0};
  };

  /// By workflow, then platform, then algorithm.
  std::vector<Result> results;
  /// The recommended one first, then from best to worst.
  std::vector<Standing> standings;
  std::vector<std::string> caveats;
};

}  // namespace weft
