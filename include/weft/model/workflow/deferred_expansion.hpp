// Describes the globs, tables and sub-workflows that can only be expanded while the workflow runs.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "weft/model/ids.hpp"

namespace weft {

/// Something that a task reads in order to expand.
struct Source {
  enum class Kind : std::uint8_t { glob, table, workflow };

  Kind kind = Kind::glob;
  /// It is written like a File's path.
  std::string path;

  auto operator<=>(const Source&) const = default;
};

/// What each of a task's sources held: a file's bytes, or a glob's matches with a NUL after each.
using ExpansionInput = std::vector<std::string>;

/// The text that defines a task, and its place among sub-workflows. The formats library defines it.
struct Origin;

/// Marks a task as a placeholder, which is replaced by other tasks once it has read its sources.
struct DeferredExpansion {
  std::vector<Source> sources;
  std::shared_ptr<const Origin> origin;
  /// For a sweep: the other sweeps over the same sources whose members each wait for one of its members. They
  /// are expanded together with it.
  std::vector<TaskId> followers;
  /// For a sweep: the outputs that its members may read, which must be kept until the members are known.
  std::vector<FileId> wanted;
  /// For a sub-workflow: the node-local paths that its tasks must write for the tasks outside it.
  std::vector<std::string> promised;
  /// For a loop: the iteration that the task will read, counted from 1.
  int iteration = 1;
};

}  // namespace weft
