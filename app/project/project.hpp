#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/observer.hpp"
#include "runtime/disk/real_disk.hpp"
#include "runtime/record/record_folder.hpp"
#include "runtime/record/workspace.hpp"
#include "runtime/store/run_folder.hpp"

namespace weft::app {

/// A workflow's folder, with the record of its results.
class Project {
 public:
  /// The record is in the folder. If that is not writable or `is_read_only`, it is in the user's state
  /// folder.
  Project(const os::Path& folder, Observer& observer, bool is_read_only = false);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;
  ~Project() = default;

  /// Gives the nearest folder at or above `start` that has a record. Throws an InputError if none has.
  static os::Path folder_around(const os::Path& start);

  const os::Path& folder() const { return folder_; }
  /// This folder holds the record and the files that weft has moved. It may not exist yet.
  const os::Path& store() const { return store_; }
  void make_store() const;
  /// Gives the path as a workflow would write it.
  std::string path_of(const os::Path& absolute) const;
  Workspace workspace() { return {&disk_, &record_, folder_, path_of(store_)}; }
  Record& record() { return record_; }
  const RecordFolder& record_folder() const { return record_folder_; }

  void read_record();
  void save_record();
  /// `confirm` is called before each change to a file, and throws to forbid it.
  void guard_changes(std::function<void()> confirm) { confirm_ = std::move(confirm); }

 private:
  Observer* observer_;
  os::Path folder_;
  os::Path store_;
  std::function<void()> confirm_ = [] {};
  RealDisk disk_;
  RecordFolder record_folder_;
  Record record_;
};

}  // namespace weft::app
