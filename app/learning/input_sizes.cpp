#include "app/learning/input_sizes.hpp"

#include <map>
#include <optional>
#include <ranges>

#include "app/learning/compression.hpp"
#include "base/os/matches.hpp"

namespace weft::app {
namespace {

struct Compression {
  double stored = 0;
  double uncompressed = 0;
  int files = 0;

  void add(double size, double ratio) { *this = {stored + size, uncompressed + (size * ratio), files + 1}; }
  double ratio() const {
    constexpr double kUsualForText = 4;
    return stored > 0 ? uncompressed / stored : kUsualForText;
  }
};

/// Samples the first few compressed files of each folder, and takes the others to be like them.
class UncompressedSizes {
 public:
  double of(const os::Path& file, double stored) {
    constexpr int kMostOfFolder = 8;
    constexpr int kMostSampled = 128;
    if (!has_compressed_name(file.native())) return stored;
    Compression& folder = by_folder_[file.parent_path()];
    const bool is_like_sampled = folder.files >= kMostOfFolder && stored <= folder.stored;
    if (is_like_sampled || all_.files == kMostSampled)
      return stored * (folder.files > 0 ? folder : all_).ratio();
    const double ratio = compression_of(file);
    folder.add(stored, ratio);
    all_.add(stored, ratio);
    return stored * ratio;
  }

 private:
  std::map<os::Path, Compression> by_folder_;
  Compression all_;
};

/// A file that a task has yet to write cannot be sampled, so it counts as compressed as the inputs are.
void guess_compression_of_outputs(Workflow& workflow, FileId first) {
  std::optional<float> usual;
  for (File& file : workflow.files | std::views::drop(index_of(first))) {
    if (!file.writer || !has_compressed_name(file.path)) continue;
    if (!usual) {
      Compression inputs;
      for (const File& input : workflow.files) {
        if (!input.writer && input.compression != 1)
          inputs.add(static_cast<double>(input.size.count), input.compression);
      }
      usual = static_cast<float>(inputs.ratio());
    }
    file.compression = *usual;
  }
}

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
  guess_compression_of_outputs(workflow, first);
}

}  // namespace weft::app
