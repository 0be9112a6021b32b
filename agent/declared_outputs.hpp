#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/os/files.hpp"

namespace weft {

/// The files that one attempt promised to write, checked on the node that writes them.
class DeclaredOutputs {
 public:
  /// Makes the output's folder, and notes what is at its path already.
  void prepare(std::string declared, os::Path path);

  /// As it was declared.
  std::optional<std::string> first_missing() const;
  /// After a failure, removes what the attempt wrote, so that half a result is never taken for a whole one.
  /// A file that it did not touch stays, and so does a folder that was there before.
  void remove_written() const;

 private:
  struct Output {
    std::string declared;
    os::Path path;
    std::optional<std::filesystem::file_time_type> written_before;
  };

  std::vector<Output> outputs_;
};

}  // namespace weft
