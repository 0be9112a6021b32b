#pragma once

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"
#include "weft/os/files.hpp"

// Reads the files that the user names. Any trouble is an InputError.
namespace weft::cli {

struct WorkflowFile {
  static WorkflowFile read(const std::string& path);
  /// Reads `copy` as if it were the file at `path`.
  static WorkflowFile read_copy(const os::Path& copy, const std::string& path);

  /// Absolute. Tasks run in its folder.
  os::Path path;
  std::string text;
  Workflow workflow;

  os::Path folder() const { return path.parent_path(); }
};

Platform read_platform(const std::string& path);

}  // namespace weft::cli
