#pragma once

#include "base/os/files.hpp"

namespace weft::os {

/// A new folder that only its owner can enter, removed with all it holds. If a crash leaves one behind, the
/// next that this user makes in the same place on this host removes it.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { remove_tree(path_); }

  const Path& path() const { return path_; }

 private:
  Path path_;
  /// Its lock marks the folder as in use.
  Fd folder_;
};

}  // namespace weft::os
