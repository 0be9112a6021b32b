#pragma once

#include "runtime/files/file_digests.hpp"
#include "runtime/files/recent_values.hpp"

namespace weft {

/// The versions of the inputs and named files that tasks depend on. Any thread may use it.
class InputVersions {
 public:
  /// They must outlive it.
  InputVersions(const Disk& disk, FileDigests& digests) : disk_(&disk), digests_(&digests) {}

  // Each leaves out the `outputs` of the task that depends on it.
  std::vector<FoundFile> files_of(const files::Dependency& dependency,
                                  const std::vector<std::string>& outputs) const;
  FileDigests::Version version_now(const files::Dependency& dependency,
                                   const std::vector<std::string>& outputs);
  /// Of a large folder or pattern that many tasks read, it may be a little old. To record an old version is
  /// safe: at worst the task runs again.
  std::uint64_t recent_version(const files::Dependency& dependency, const std::vector<std::string>& outputs);

 private:
  const Disk* disk_;
  FileDigests* digests_;
  RecentValues<std::uint64_t> recent_;
};

/// Whether one of the outputs lies where the dependency looks.
bool reaches_outputs(const files::Dependency& dependency, const std::vector<std::string>& outputs);

}  // namespace weft
