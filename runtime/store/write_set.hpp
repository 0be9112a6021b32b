#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// The shared files and folders that a run is to write, by their absolute paths.
class WriteSet {
 public:
  WriteSet() = default;
  explicit WriteSet(std::vector<std::string> paths);
  /// The outputs of a workflow that runs in `folder`, from this file on.
  static WriteSet of(const Workflow& workflow, const os::Path& folder, FileId first = {});
  /// Empty if there is no such file.
  static WriteSet read(const os::Path& file);

  bool empty() const { return paths_.empty(); }
  void write(const os::Path& file) const;
  void append_to(const os::Path& file) const;
  /// A path of one set that the other has too, or that lies in a folder of the other.
  std::optional<std::string> overlap_with(const WriteSet& other) const;

 private:
  std::string as_text() const;
  std::optional<std::string> first_within(const WriteSet& other) const;

  /// Sorted.
  std::vector<std::string> paths_;
};

}  // namespace weft
