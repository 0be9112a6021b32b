#pragma once

#include <cmath>
#include <filesystem>
#include <vector>

// Each benchmark has a file of its own, and prints its figures. docs/benchmarks.md has their methods.
namespace weft::bench {

void measure_quality(const std::filesystem::path& corpus);
void measure_grouping(const std::filesystem::path& corpus);
void measure_speed(const std::filesystem::path& corpus);
void measure_adapting(const std::filesystem::path& corpus);
void measure_elastic(const std::filesystem::path& corpus);
void measure_layered();
void measure_scaling();

inline double geometric_mean(const std::vector<double>& values) {
  double logs = 0;
  for (const double value : values) logs += std::log(value);
  return std::exp(logs / static_cast<double>(values.size()));
}

}  // namespace weft::bench
