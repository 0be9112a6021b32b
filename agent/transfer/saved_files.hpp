#pragma once

#include "base/os/files.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft::agent {

/// Copies node-local files to and from the run folder, each whole or not at all. Any thread may use it.
class SavedFiles {
 public:
  using Paths = google::protobuf::RepeatedPtrField<std::string>;

  SavedFiles(os::Path local_folder, os::Path saved_folder)
      : local_folder_(std::move(local_folder)), saved_folder_(std::move(saved_folder)) {}

  // Each returns what went wrong, or an empty string.
  std::string save(const Paths& paths) const;
  /// Skips the files that are here already.
  std::string restore(const Paths& paths) const;

 private:
  os::Path local_folder_;
  os::Path saved_folder_;
};

}  // namespace weft::agent
