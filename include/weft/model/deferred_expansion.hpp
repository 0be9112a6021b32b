// The parts of a workflow that are read while it runs.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "weft/model/ids.hpp"

namespace weft {

struct Source {
  enum class Kind : std::uint8_t { glob, table, workflow };

  Kind kind = Kind::glob;
  /// Written like a File's.
  std::string path;

  auto operator<=>(const Source&) const = default;
};

/// What each of a task's sources held: a file's bytes, or a glob's matches with a NUL after each.
using ExpansionInput = std::vector<std::string>;

/// The text that defines a task, and its place among sub-workflows.
struct Origin;

/// What a task has yet to read, for the workflow to grow by.
struct DeferredExpansion {
  std::vector<Source> sources;
  std::shared_ptr<const Origin> origin;
  /// Of a sweep: those over the same sources whose members each follow one of its own. They grow with it.
  std::vector<TaskId> followers;
  /// Of a sweep: the outputs that its members may read, which must be kept until they are known.
  std::vector<FileId> wanted;
  /// Of a sub-workflow: the node-local paths that its tasks must write for the outer ones.
  std::vector<std::string> promised;
  /// The iteration that it is to read, from 1.
  int iteration = 1;
};

}  // namespace weft
