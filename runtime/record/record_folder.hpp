#pragma once

#include "runtime/journal/appended_file.hpp"
#include "runtime/record/record.hpp"

namespace weft {

/// The files of a record on disk. Each process writes a file of its own, as NFS cannot have two add to one.
class RecordFolder {
 public:
  /// It is made when it is first written.
  explicit RecordFolder(os::Path path) : path_(std::move(path)) {}

  const os::Path& path() const { return path_; }
  /// It tells this folder from a copy of it.
  std::uint64_t inode() const;

  Record read() const;
  /// Writes the frames that the record has gathered, if any.
  void write_changes(Record& record) const;
  /// Replaces all the record's files by one. No run may be adding to them.
  void compact(Record& record, const os::Path& workflow_folder) const;
  /// A file for a run's frames. `name` comes from `new_file_name`.
  std::unique_ptr<journal::Medium> open_for_run(Record& record, const std::string& name,
                                                const std::string& run,
                                                std::function<void()> before_write) const;

  /// The time, and then random letters.
  static std::string new_file_name();

 private:
  void write(const std::string& name, std::string_view bytes) const;

  os::Path path_;
};

}  // namespace weft
