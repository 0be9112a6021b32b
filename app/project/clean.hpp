#pragma once

#include <functional>

#include "app/observer.hpp"
#include "base/os/files.hpp"

namespace weft::app {

struct CleanConfig {
  /// If this is empty, all workflows of the project around the current folder are meant.
  os::Path workflow_file;
  bool is_dry_run = false;
};

using PathVisitor = std::function<void(const std::string&)>;

struct RemovedFiles {
  std::size_t count = 0;
  Bytes size;
};

/// Frees the space of the files that weft has kept. It calls `on_file` for each.
RemovedFiles remove_kept_files(const CleanConfig& config, const PathVisitor& on_file, Observer& observer);

struct MovedFiles {
  std::size_t count = 0;
  /// This says where they went. It is empty if nothing was moved.
  std::optional<std::string> destination;
};

/// Moves the outputs of dropped and skipped tasks to the kept files. It calls `on_file` for each.
MovedFiles move_stale_files(const CleanConfig& config, const PathVisitor& on_file, Observer& observer);

}  // namespace weft::app
