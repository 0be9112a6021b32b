#include "app/learning/input_sizes.hpp"

#include <ranges>

#include "app/learning/compression.hpp"
#include "base/os/matches.hpp"

namespace weft::app {
namespace {

/// Samples the first few compressed files, and takes the others to be like them.
class UncompressedSizes {
 public:
  double of(const os::Path& file, double stored) {
    constexpr int kMostSampled = 64;
    if (!has_compressed_name(file)) return stored;
    if (sampled_ == kMostSampled) return stored * total_ratio_ / sampled_;
    const double ratio = compression_of(file);
    total_ratio_ += ratio;
    ++sampled_;
    return stored * ratio;
  }

 private:
  int sampled_ = 0;
  double total_ratio_ = 0;
};

}  // namespace

void measure_inputs(Workflow& workflow, const os::Path& folder, FileId first) {
  UncompressedSizes sizes;
  for (File& file : workflow.files | std::views::drop(index_of(first))) {
    if (file.writer) continue;
    file.size = {};
    double uncompressed = 0;
    for (const os::Path& path :
         file.is_pattern ? os::matches_in(folder, file.path) : std::vector{folder / file.path}) {
      os::for_each_file(path, [&](const os::Path& found, std::int64_t size) {
        file.size.count += size;
        uncompressed += sizes.of(found, static_cast<double>(size));
      });
    }
    file.compression =
        file.size.count > 0 ? static_cast<float>(uncompressed / static_cast<double>(file.size.count)) : 1;
  }
}

}  // namespace weft::app
