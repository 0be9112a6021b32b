#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "base/os/files.hpp"

// What all of one node's tasks printed, in one file, because a file for each task would swamp a shared
// file system. It is a series of pieces: the line `==> TASK ATTEMPT BYTES name`, the bytes, and a newline.
namespace weft {

struct OutputSource {
  std::uint32_t task = 0;
  std::uint32_t attempt = 0;
  bool operator==(const OutputSource&) const = default;
};

inline os::Path output_log_path(const os::Path& folder, const std::string& node) {
  return folder / (node + ".log");
}

/// Of an attempt that was a job of its own.
inline os::Path output_log_path(const os::Path& folder, OutputSource source) {
  return folder / ("task-" + std::to_string(source.task) + "-" + std::to_string(source.attempt) + ".log");
}

class OutputLogWriter {
 public:
  explicit OutputLogWriter(os::Path path);

  /// After a failure it drops everything, so that the log ends as if it was cut short.
  void append(OutputSource source, std::string_view task_name, std::string_view bytes);
  /// Where the next piece will start.
  std::uint64_t size() const { return size_; }
  /// Empty while all is well.
  const std::string& failure() const { return failure_; }

 private:
  os::Path path_;
  os::Fd file_;
  std::uint64_t size_ = 0;
  std::string failure_;
};

/// Calls `on_piece` with what one attempt printed, searching from `start` to `end`. The file may still be
/// growing.
void read_output_log(const os::Path& path, OutputSource source, std::uint64_t start,
                     std::optional<std::uint64_t> end, const std::function<void(std::string_view)>& on_piece);

}  // namespace weft
