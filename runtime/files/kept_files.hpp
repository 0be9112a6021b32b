#pragma once

#include "runtime/disk/disk.hpp"

namespace weft {

/// Saves the files that weft moves away for one attempt. They stay in `STORE/kept/TASK/ATTEMPT` until `weft
/// clean`.
class KeptFiles {
 public:
  /// weft keeps this many half-written versions of each path.
  static constexpr std::size_t kFailuresKept = 3;

  /// `half_written` files are the task's own work, so the oldest may be deleted. `lasting` files never are.
  enum class Kind : std::uint8_t { lasting, half_written };
  /// The disk must outlive this object.
  KeptFiles(Disk& disk, const std::string& store, const std::string& task, const std::string& attempt,
            Kind kind = Kind::lasting);

  /// Moves the file or folder at `from`, whose proper place is `path` within `output`. Gives its new
  /// location.
  std::string keep(const std::string& from, const std::string& path, const std::string& output);
  /// Gives a text such as "'a.txt' and 2 more are kept in FOLDER", or an empty one if nothing was kept.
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
/// Gives the folders that an output's files can move to if the store is on another file system. One is next
/// to the output. The other is inside it, for an output that is itself a link to that file system.
std::vector<std::string> outer_stores_for(const std::string& output);
/// Lists the folders of every attempt's kept files, including those on other file systems.
std::vector<std::string> all_kept_folders(const Disk& disk, const std::string& store);

}  // namespace weft
