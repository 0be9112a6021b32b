#pragma once

#include "runtime/disk/disk.hpp"

namespace weft {

/// Keeps what one attempt moves out of its task's way, in `STORE/kept/TASK/ATTEMPT`, until `weft clean`.
class KeptFiles {
 public:
  /// Of one path, this many half-written versions are kept.
  static constexpr std::size_t kFailuresKept = 3;

  /// `half_written` files are the task's own work, so the oldest may go. The disk must outlive it.
  enum class Kind : std::uint8_t { lasting, half_written };
  KeptFiles(Disk& disk, const std::string& store, const std::string& task, const std::string& attempt,
            Kind kind = Kind::lasting);

  /// Moves the file or folder at `from`, which belongs at `path` in this output. Gives where it is now.
  std::string keep(const std::string& from, const std::string& path, const std::string& output);
  /// As in "'a.txt' and 2 more are kept in FOLDER". Empty if it has kept nothing.
  std::string description() const;
  /// Removes the task's oldest half-written files, where later failures have left the same paths.
  void remove_oldest();

 private:
  Disk* disk_;
  std::string task_folder_;
  std::string name_;
  std::string first_;
  std::size_t count_ = 0;
};

/// The folder of all kept files.
std::string kept_folder(const std::string& store);
/// Where an output's files can go if the store is on another file system: beside it, or if it is itself a
/// link to a folder there, inside it.
std::vector<std::string> outer_stores_for(const std::string& output);
/// The folder of each attempt's kept files, and those that it has on other file systems.
std::vector<std::string> all_kept_folders(const Disk& disk, const std::string& store);

}  // namespace weft
