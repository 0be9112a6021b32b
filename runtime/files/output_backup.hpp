#pragma once

#include <map>

#include "runtime/files/file_digests.hpp"
#include "runtime/files/kept_files.hpp"

namespace weft {

/// Every process of an attempt has the attempt's name in this variable.
inline constexpr const char* kAttemptVariable = "WEFT_ATTEMPT_ID";

/// Moves a task's shared outputs out of an attempt's way, and afterwards settles what becomes of the old
/// files and the new. Its methods throw a std::system_error.
class OutputBackup {
 public:
  /// The disk and the digests must outlive it.
  OutputBackup(Disk& disk, FileDigests& digests, std::string store, files::OutputPlan plan)
      : disk_(&disk), digests_(&digests), store_(std::move(store)), plan_(std::move(plan)) {}

  /// Before the command. In a folder, only what earlier attempts made is moved.
  void move_aside();
  /// After a success: the old files are deleted if they are replaced results, and else kept.
  void keep_new(files::Observed& observed);
  /// After an iteration of a loop that has not succeeded yet: the old files are all kept.
  void keep_new_for_now(files::Observed& observed);
  /// After a failure: what the attempt wrote is kept, and the old files return. It goes by the plan and the
  /// disk alone, so it also mends what a lost attempt left, and may be repeated.
  void put_back(KeptFiles::Kind kind, files::Observed& observed);

  /// For the user: what was kept, and where.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  using Planned = files::OutputPlan::Output;

  struct Moved {
    std::string path;
    std::string aside;
    std::string output;
    files::FileState::Origin origin;
  };

  /// What is at the output's path, and then all in it.
  std::vector<FoundFile> files_at(const Planned& output) const;
  files::FileState::Origin origin_of(const Planned& output, const FoundFile& file) const;
  void move_one_aside(int index, const FoundFile& file);
  /// The places where the output may be while it is moved aside.
  std::vector<std::string> asides_of(int index) const;
  files::Output observe(const Planned& output, std::int64_t budget) const;
  void settle_moved(bool has_succeeded, files::Observed& observed);
  void put_one_back(int index, KeptFiles& written);
  void remove_asides(int index);

  Disk* disk_;
  FileDigests* digests_;
  std::string store_;
  files::OutputPlan plan_;
  std::vector<Moved> moved_;
  /// What stayed in place, as it was before the command.
  std::map<std::string, std::pair<FileInfo, files::FileState::Origin>> stayed_;
  /// Empty unless `move_aside` has run.
  std::optional<std::int64_t> began_;
  std::vector<std::string> notes_;
};

/// Fills in what is at the output's path now. Its `own` files must be there already.
void list_present(const Disk& disk, files::OutputPlan::Output& output);
/// The folder of all that is moved aside for attempts under way.
std::string aside_folder(const std::string& store);

}  // namespace weft
