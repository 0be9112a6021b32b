#include "runtime/files/input_versions.hpp"

#include <algorithm>

#include "weft/model/workflow.hpp"

namespace weft {

using files::Dependency;

bool reaches_outputs(const Dependency& dependency, const std::vector<std::string>& outputs) {
  return std::ranges::any_of(outputs, [input = DeclaredInput{dependency.name(), dependency.is_pattern()}](
                                          const std::string& output) { return input.covers(output); });
}

std::vector<FoundFile> InputVersions::files_of(const Dependency& dependency,
                                               const std::vector<std::string>& outputs) const {
  const auto is_output = [&](const std::string& path) { return std::ranges::count(outputs, path) > 0; };
  if (dependency.kind() == Dependency::INPUT || dependency.kind() == Dependency::NAMED_FOLDER)
    return files_of_input(*disk_, dependency.name(), dependency.is_pattern(), is_output);
  // A command mentions folders for many reasons, so for the other kinds a folder's contents do not count.
  std::vector<FoundFile> found;
  for (const std::string& path :
       dependency.is_pattern() ? disk_->matches_of(dependency.name()) : std::vector{dependency.name()}) {
    if (const auto info = is_output(path) ? std::nullopt : disk_->stat(path)) found.push_back({path, *info});
  }
  return found;
}

FileDigests::Version InputVersions::version_now(const Dependency& dependency,
                                                const std::vector<std::string>& outputs) {
  return digests_->version_of(files_of(dependency, outputs));
}

std::uint64_t InputVersions::recent_version(const Dependency& dependency,
                                            const std::vector<std::string>& outputs) {
  if ((dependency.kind() != Dependency::INPUT && dependency.kind() != Dependency::NAMED_FOLDER) ||
      reaches_outputs(dependency, outputs))
    return version_now(dependency, outputs).digest;
  return recent_.get(dependency.name(), [&](std::size_t& count) {
    const std::vector<FoundFile> found = files_of(dependency, outputs);
    count = found.size();
    return digests_->version_of(found).digest;
  });
}

}  // namespace weft
