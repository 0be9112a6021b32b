#pragma once

#include "runtime/disk/disk.hpp"
#include "runtime/record/record.hpp"

namespace weft {

/// A workflow's folder: its files, and the record of which task made which.
struct Workspace {
  Disk* disk;
  Record* record;
  /// Absolute.
  std::string folder;
  /// Where weft keeps what it moves, written like a workflow's paths.
  std::string store;
};

}  // namespace weft
