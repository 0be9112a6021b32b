#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/os/files.hpp"

namespace weft {

/// The files that one attempt promised to write, checked on the node that writes them.
class DeclaredOutputs {
 public:
  explicit DeclaredOutputs(os::Path local_folder) : local_folder_(std::move(local_folder)) {}

  /// Makes the output's folder, and notes what is at its path already. First it removes a file that was
  /// changed, or a folder that was made, since `clear_since`: seconds after 1970, or zero for never.
  void prepare(std::string declared, os::Path path, double clear_since);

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
  };

  os::Path local_folder_;
  std::vector<Output> outputs_;
};

}  // namespace weft
