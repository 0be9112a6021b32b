#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "base/os/files.hpp"

// An output log holds what all of one node's tasks printed, because a file for each task would swamp a shared
// file system. It is a series of chunks: the line `==> TASK ATTEMPT BYTES name`, the bytes, and a newline.
namespace weft {

/// The attempt that printed a chunk.
struct OutputSource {
  std::uint32_t task = 0;
  std::uint32_t attempt = 0;
  bool operator==(const OutputSource&) const = default;
};

/// The job's id is empty unless the agent is in a further job.
inline std::string agent_log_name(const std::string& node, const std::string& job_id) {
  return job_id.empty() ? node : node + "." + job_id;
}

inline os::Path output_log_path(const os::Path& folder, const std::string& name) {
  return folder / (name + ".log");
}

/// Names the log of an attempt that is a Slurm job of its own.
inline std::string task_log_name(OutputSource source) {
  return "task-" + std::to_string(source.task) + "-" + std::to_string(source.attempt);
}

/// Appends chunks to one output log.
class OutputLogWriter {
 public:
  explicit OutputLogWriter(os::Path path);

  /// After a failed write it drops all further output, so the log only looks cut short.
  void append(OutputSource source, std::string_view task_name, std::string_view bytes);
  /// The offset at which the next chunk will start.
  std::uint64_t size() const { return size_; }
  /// The error of the write that failed, or an empty string.
  const std::string& failure() const { return failure_; }

 private:
  os::Path path_;
  os::Fd file_;
  std::uint64_t size_ = 0;
  std::string failure_;
};

/// Calls `on_chunk` with what one attempt printed between the offsets `start` and `end`. The file may still
/// be growing. Gives the offset after the last whole chunk that it has passed.
std::uint64_t read_output_log(const os::Path& path, OutputSource source, std::uint64_t start,
                              std::optional<std::uint64_t> end,
                              const std::function<void(std::string_view)>& on_chunk);

}  // namespace weft
