#pragma once

#include "base/os/files.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft {

/// Copies node-local files to and from the run folder, each whole or not at all. Any thread may use it.
class SavedFiles {
 public:
  using Paths = google::protobuf::RepeatedPtrField<std::string>;

  SavedFiles(os::Path local_folder, os::Path saved_folder)
      : local_folder_(std::move(local_folder)), saved_folder_(std::move(saved_folder)) {}

  // Each gives what went wrong, if anything.
  std::string save(const Paths& paths) const;
  /// Passes over those that are here already.
  std::string restore(const Paths& paths) const;

 private:
  os::Path local_folder_;
  os::Path saved_folder_;
};

}  // namespace weft
