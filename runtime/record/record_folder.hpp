#pragma once

#include "runtime/journal/appended_file.hpp"
#include "runtime/record/record.hpp"

namespace weft {

/// Reads and writes a record's files. Each process writes its own file, because two hosts cannot safely
/// append to one file on NFS.
class RecordFolder {
 public:
  /// The folder is made at the first write.
  explicit RecordFolder(os::Path path) : path_(std::move(path)) {}

  const os::Path& path() const { return path_; }
  /// The inode tells this folder from a copy of it.
  std::uint64_t inode() const;

  Record read() const;
  /// Writes the record's buffered frames, if it has any.
  void write_changes(Record& record) const;
  /// Replaces all the record's files by one. No run may be adding to them.
  void compact(Record& record, const os::Path& workflow_folder) const;
  /// Opens a file for a run's frames. `name` comes from `new_file_name`.
  std::unique_ptr<journal::Medium> open_for_run(Record& record, const std::string& name,
                                                const std::string& run,
                                                std::function<void()> before_write) const;

  /// The name is the current time followed by random digits.
  static std::string new_file_name();

 private:
  void write(const std::string& name, std::string_view bytes) const;

  os::Path path_;
};

}  // namespace weft
