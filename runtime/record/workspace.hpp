#pragma once

#include "runtime/disk/disk.hpp"
#include "runtime/record/record.hpp"

namespace weft {

/// A workflow's folder: its files, and the record of which task made which.
struct Workspace {
  Disk* disk;
  Record* record;
  /// The absolute path of the workflow's folder.
  std::string folder;
  /// The folder for the files that weft moves away, written like a workflow's paths.
  std::string store;
};

}  // namespace weft
