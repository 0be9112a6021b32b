#pragma once

#include "runtime/files/file_digests.hpp"
#include "runtime/files/recent_values.hpp"

namespace weft {

/// Computes the versions of the inputs and mentioned files that tasks depend on. It is thread-safe.
class InputVersions {
 public:
  /// The disk and the digests must outlive this object.
  InputVersions(const Disk& disk, FileDigests& digests) : disk_(&disk), digests_(&digests) {}

  // Each method leaves out `outputs`, which are the outputs of the task that has the dependency.
  std::vector<FoundFile> files_of(const files::Dependency& dependency,
                                  const std::vector<std::string>& outputs) const;
  FileDigests::Version version_now(const files::Dependency& dependency,
                                   const std::vector<std::string>& outputs);
  /// Like `version_now`, but the version of a large folder or pattern may be a little old. Recording an old
  /// version is safe: at worst the task runs again.
  std::uint64_t recent_version(const files::Dependency& dependency, const std::vector<std::string>& outputs);

 private:
  const Disk* disk_;
  FileDigests* digests_;
  RecentValues<std::uint64_t> recent_;
};

/// Whether the dependency's path or pattern covers one of the outputs.
bool reaches_outputs(const files::Dependency& dependency, const std::vector<std::string>& outputs);

}  // namespace weft
