#pragma once

#include "base/os/files.hpp"

namespace weft::os {

/// A new folder that only its owner can enter. The destructor removes it with all its contents. If a crash
/// leaves one behind, it is removed when this user next makes one in the same place on this host.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { remove_tree(path_); }

  const Path& path() const { return path_; }

 private:
  Path path_;
  /// A lock on this descriptor marks the folder as in use.
  Fd folder_;
};

}  // namespace weft::os
