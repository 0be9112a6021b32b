#pragma once

#include <optional>
#include <string>
#include <vector>

#include "messages.pb.h"
#include "weft/agent/lease.hpp"
#include "weft/os/files.hpp"

namespace weft {

/// The files that one attempt promised to write, checked on the node that writes them.
class DeclaredOutputs {
 public:
  /// It removes nothing once the lease has lapsed.
  DeclaredOutputs(os::Path local_folder, const Lease& lease)
      : local_folder_(std::move(local_folder)), lease_(&lease) {}

  /// Removes what earlier attempts left of the output, makes its folder, and notes what is at its path still.
  void prepare(std::string declared, os::Path path, const wire::StartTask& order);

  std::vector<std::int64_t> sizes() const;

  // Each of these names an output as it was declared.

  std::optional<std::string> first_missing() const;
  /// A file that was there before the attempt and has not changed.
  std::optional<std::string> first_untouched() const;
  /// After a failure, removes what the attempt wrote, so that half a result is never taken for a whole one.
  /// A file that it did not touch stays, and so does a folder that was there before. Gives the first removed.
  std::optional<std::string> remove_written() const;
  /// Turns each local output that is a symbolic link to another local file into hard links, as that file may
  /// be removed first.
  void detach_local_links() const;

 private:
  struct Output {
    std::string declared;
    os::Path path;
    std::optional<std::filesystem::file_time_type> written_before;
    bool outlasts_failure = false;
  };

  void remove(const os::Path& path) const;

  os::Path local_folder_;
  const Lease* lease_;
  std::vector<Output> outputs_;
};

}  // namespace weft
