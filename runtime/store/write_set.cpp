#include "weft/store/write_set.hpp"

#include <algorithm>

#include "weft/model/text.hpp"

namespace weft {

WriteSet::WriteSet(std::vector<std::string> paths) : paths_(std::move(paths)) { std::ranges::sort(paths_); }

WriteSet WriteSet::of(const Workflow& workflow, const os::Path& folder) {
  const std::string start = std::filesystem::weakly_canonical(folder) / "";
  std::vector<std::string> paths;
  for (const File& file : workflow.files) {
    if (file.writer && !is_node_local(file.path) && !file.path.starts_with("/dev/"))
      paths.push_back(file.path.starts_with('/') ? file.path : start + file.path);
  }
  return WriteSet(std::move(paths));
}

WriteSet WriteSet::read(const os::Path& file) {
  return os::exists_after_refresh(file) ? WriteSet(split(os::read_file(file), '\0')) : WriteSet();
}

void WriteSet::write(const os::Path& file) const {
  std::string text;
  for (const std::string& path : paths_) text.append(path).push_back('\0');
  os::replace_file(file, text);
}

std::optional<std::string> WriteSet::first_within(const WriteSet& other) const {
  for (const std::string& path : other.paths_) {
    if (std::ranges::binary_search(paths_, path)) return path;
    const std::string folder = path + '/';
    if (const auto inside = std::ranges::lower_bound(paths_, folder);
        inside != paths_.end() && inside->starts_with(folder))
      return *inside;
  }
  return std::nullopt;
}

std::optional<std::string> WriteSet::overlap_with(const WriteSet& other) const {
  const auto own = first_within(other);
  return own ? own : other.first_within(*this);
}

}  // namespace weft
