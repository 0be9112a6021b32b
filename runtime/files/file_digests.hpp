#pragma once

#include <mutex>
#include <unordered_map>

#include "runtime/disk/walk.hpp"
#include "runtime/files/files.pb.h"

namespace weft {

/// Tells what files hold. It reads one only if its size or times are not those of a state that it knows.
/// Any thread may use it.
class FileDigests {
 public:
  /// How much of one input or output is read. A file that does not fit is known by its size, time and ends.
  static constexpr std::int64_t kMostBytesRead = std::int64_t{1} << 30;

  /// The state in which a file was last recorded, or null.
  using Recorded = std::function<const files::FileState*(const std::string&)>;

  struct Version {
    /// Zero if there is no such file.
    std::uint64_t digest = 0;
    /// The first of its files that is not as it was recorded.
    std::string first_changed;
  };

  /// The disk must outlive it.
  explicit FileDigests(const Disk& disk, Recorded recorded = {})
      : disk_(&disk), recorded_(std::move(recorded)) {}

  /// Of the files of one input or output. It reads no more than `budget` bytes of them whole.
  std::vector<files::FileState> states_of(const std::vector<FoundFile>& found,
                                          std::int64_t budget = kMostBytesRead) const;
  /// Of an input. It remembers what it reads.
  Version version_of(const std::vector<FoundFile>& found);
  bool is_unchanged(const files::FileState& recorded, const FileInfo& now);
  void remember(const files::FileState& state);

  /// What it has read of inputs since the last call.
  std::vector<files::FileState> take_read();
  /// The same, but only files whose content was as recorded under other times.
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

/// What weft and Slurm write for every run, which no input means to include.
bool is_log_of_runs(const std::string& path);
/// One file's part of the version of an input or output, which is the sum of these.
std::uint64_t share_of(const files::FileState& file);
/// The files that an input stands for: itself, its matches, and all in those that are folders.
std::vector<FoundFile> files_of_input(const Disk& disk, const std::string& path, bool is_pattern,
                                      const std::function<bool(const std::string&)>& skips = {});

}  // namespace weft
