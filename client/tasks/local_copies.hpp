#pragma once

#include <optional>

#include "client/tasks/record.hpp"

namespace weft::client {

/// A result gets this after its name if the user has changed the local file of that name.
inline constexpr std::string_view kRemoteSuffix = ".remote";

/// Decides what becomes of a local file when a result of the same name arrives.
class LocalCopies {
 public:
  /// The record must outlive it.
  explicit LocalCopies(const Record& record) : record_(&record) {}

  /// Gives the path for the result. A file that the user has changed stays. One that weft does not know, and
  /// that is older than the run, is first moved to .weft/replaced.
  os::Path make_room(const os::Path& path, const std::string& name);

 private:
  const Record* record_;
  /// The runs that fetch into the same folder. They are read only if they are needed.
  std::optional<std::vector<Record>> others_;
};

}  // namespace weft::client
