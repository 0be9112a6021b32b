#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// The absolute paths of the shared files and folders that a run will write. Two runs may not overlap.
class WriteSet {
 public:
  WriteSet() = default;
  explicit WriteSet(std::vector<std::string> paths);
  /// Collects the outputs of a workflow that runs in `folder`, starting at the file `first`.
  static WriteSet of(const Workflow& workflow, const os::Path& folder, FileId first = {});
  /// Gives an empty set if there is no such file.
  static WriteSet read(const os::Path& file);

  bool empty() const { return paths_.empty(); }
  void write(const os::Path& file) const;
  void append_to(const os::Path& file) const;
  /// Gives a path that both sets have, or that one has inside a folder of the other.
  std::optional<std::string> overlap_with(const WriteSet& other) const;

 private:
  std::string as_text() const;
  std::optional<std::string> first_within(const WriteSet& other) const;

  /// They are sorted.
  std::vector<std::string> paths_;
};

}  // namespace weft
