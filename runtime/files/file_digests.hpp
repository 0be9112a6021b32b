#pragma once

#include <mutex>
#include <unordered_map>

#include "runtime/disk/walk.hpp"
#include "runtime/files/files.pb.h"

namespace weft {

/// Computes digests of files' contents. It reads a file only if its size or times differ from a known state.
/// It is thread-safe.
class FileDigests {
 public:
  /// The most that is read of one input or output. A file that does not fit is sampled: its digest covers
  /// only its size, its time and its two ends.
  static constexpr std::int64_t kMostBytesRead = std::int64_t{1} << 30;

  /// Gives the state in which a file was last recorded, or null.
  using Recorded = std::function<const files::FileState*(const std::string&)>;

  struct Version {
    /// It is zero if there is no such file.
    std::uint64_t digest = 0;
    /// The first of the files that differs from the record.
    std::string first_changed;
  };

  /// The disk must outlive this object.
  explicit FileDigests(const Disk& disk, Recorded recorded = {})
      : disk_(&disk), recorded_(std::move(recorded)) {}

  /// Reads the files of one input or output. Once `budget` bytes have been read, large files are only
  /// sampled.
  std::vector<files::FileState> states_of(const std::vector<FoundFile>& found,
                                          std::int64_t budget = kMostBytesRead) const;
  /// Gives the combined version of an input's files, and caches what it reads.
  Version version_of(const std::vector<FoundFile>& found);
  bool is_unchanged(const files::FileState& recorded, const FileInfo& now);
  void remember(const files::FileState& state);

  /// Gives the states of the inputs that have been read since the last call.
  std::vector<files::FileState> take_read();
  /// Like `take_read`, but gives only files whose times had changed and whose content had not.
  std::vector<files::FileState> take_confirmed();

 private:
  files::FileState read_state(const FoundFile& file, bool is_sampled) const;
  /// `earlier` is null if the file is not recorded.
  files::FileState cached_state(const FoundFile& file, bool is_sampled, const files::FileState* earlier);

  const Disk* disk_;
  Recorded recorded_;
  std::mutex mutex_;
  std::unordered_map<std::string, files::FileState> cache_;
  std::vector<files::FileState> read_;
  std::vector<files::FileState> confirmed_;
};

/// Whether weft or Slurm writes this path for every run. A pattern or a folder of inputs leaves those out.
bool is_log_of_runs(const std::string& path);
/// The version of an input or output is the sum of this over its files.
std::uint64_t share_of(const files::FileState& file);
/// Lists an input's files: the path itself or the pattern's matches, and everything under those that are
/// folders.
std::vector<FoundFile> files_of_input(const Disk& disk, const std::string& path, bool is_pattern,
                                      const std::function<bool(const std::string&)>& skips = {});

}  // namespace weft
