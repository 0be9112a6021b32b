#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/base/units.hpp"

namespace weft::formats {

/// What another tool has recorded of one task that succeeded.
struct RecordedTime {
  /// The names that its entry in a workflow may have, the likeliest first. There is at least one.
  std::vector<std::string> names;
  Seconds wall{0};
  std::optional<Seconds> cpu;
  std::optional<Bytes> input_size;
  Bytes peak_memory;
  std::optional<double> speed;
  /// Only sacct gives these.
  std::string node;
  std::string folder;
};

struct RecordedTimes {
  std::vector<RecordedTime> times;
  /// How many tasks were left out because they did not succeed, or have no time.
  std::size_t unfinished = 0;
  bool has_uncompressed_sizes = true;
};

/// Tells the format from the content. `source` is the file's path. Throws a FileError.
RecordedTimes parse_recorded_times(std::string_view bytes, const std::string& source);

// Each of these reads one format.
RecordedTimes parse_sacct_output(std::string_view text, const std::string& source);
RecordedTimes parse_nextflow_trace(std::string_view text, const std::string& source);
RecordedTimes parse_snakemake_benchmark(std::string_view text, const std::string& source);
RecordedTimes parse_times_sheet(std::string_view text, const std::string& source);

}  // namespace weft::formats
