#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"

namespace weft {

/// The results of several algorithms on several workflows and platforms. docs/comparing.md defines the
/// measures. A measure is empty where it would divide by zero.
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

  /// Summarizes one algorithm over all pairs of a workflow and a platform, with each pair's best makespan as
  /// 1.
  struct Standing {
    std::string algorithm;
    double geometric_mean = 1;
    double worst = 1;
    /// Counts the pairs on which no other algorithm was clearly better.
    std::size_t wins = 0;
    Seconds planning{0};
  };

  /// They are sorted by workflow, then platform, then algorithm.
  std::vector<Result> results;
  /// The recommended algorithm comes first, and then the others from best to worst.
  std::vector<Standing> standings;
  std::vector<std::string> caveats;
};

}  // namespace weft
