#pragma once

#include <map>

#include "runtime/files/file_digests.hpp"
#include "runtime/files/kept_files.hpp"

namespace weft {

/// Every process of an attempt has the attempt's name in this variable.
inline constexpr const char* kAttemptVariable = "WEFT_ATTEMPT_ID";

/// Moves a task's shared outputs aside before an attempt, and afterwards keeps, restores or deletes the old
/// and new files. Its methods throw a std::system_error on failure.
class OutputBackup {
 public:
  /// The disk and the digests must outlive this object.
  OutputBackup(Disk& disk, FileDigests& digests, std::string store, files::OutputPlan plan)
      : disk_(&disk), digests_(&digests), store_(std::move(store)), plan_(std::move(plan)) {}

  /// Call it before the command. In an output folder, only the files that earlier attempts made are moved.
  void move_aside();
  /// Call it after a success. An old result that has been replaced is deleted, and any other old file is
  /// kept.
  void keep_new(files::Observed& observed);
  /// Call it after an iteration of a loop that is not over. All the old files are kept.
  void keep_iteration(files::Observed& observed);
  /// Does the same for a lost attempt that has saved a checkpoint. It needs only the plan and the disk.
  void keep_lost_iteration(files::Observed& observed);
  /// Call it after a failure. What the attempt wrote goes to the kept files, and the old files are restored.
  /// It needs only the plan and the disk, so it also cleans up after a lost attempt, and may be repeated.
  void put_back(KeptFiles::Kind kind, files::Observed& observed);

  /// Messages that tell the user what was kept, and where.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  using Planned = files::OutputPlan::Output;

  struct Moved {
    std::string path;
    std::string aside;
    std::string output;
    files::FileState::Origin origin;
  };

  /// Lists the output itself, and then everything in it.
  std::vector<FoundFile> files_at(const Planned& output) const;
  files::FileState::Origin origin_of(const Planned& output, const FoundFile& file) const;
  void move_one_aside(int index, const FoundFile& file);
  /// The places where the output may be while it is moved aside.
  std::vector<std::string> asides_of(int index) const;
  /// Finds what is moved aside of the output, by the paths where it belongs.
  std::map<std::string, std::string> find_asides(int index) const;
  files::Output observe(const Planned& output, std::int64_t budget) const;
  /// Gives null if the record does not have the file.
  const files::FileState* recorded_state_of(const Moved& old) const;
  /// Whether the old file can go without the loss of anything that the user may have written.
  bool can_delete(const Moved& old, const files::Observed& observed) const;
  void dispose_of_moved(bool has_succeeded, files::Observed& observed);
  void put_one_back(int index, KeptFiles& written);
  void remove_asides(int index);

  Disk* disk_;
  FileDigests* digests_;
  std::string store_;
  files::OutputPlan plan_;
  std::vector<Moved> moved_;
  /// The files that were not moved aside, as they were before the command.
  std::map<std::string, std::pair<FileInfo, files::FileState::Origin>> unmoved_;
  /// When `move_aside` ran, in nanoseconds since 1970.
  std::optional<std::int64_t> began_;
  std::vector<std::string> notes_;
};

/// Sets the output's `present` to what is on disk now. Its `own` list must be filled in first.
void list_present(const Disk& disk, files::OutputPlan::Output& output);
/// The folder that holds what is moved aside for running attempts.
std::string aside_folder(const std::string& store);

}  // namespace weft
