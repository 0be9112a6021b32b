#include "runtime/store/write_set.hpp"

#include <algorithm>
#include <ranges>

#include <fcntl.h>

#include "base/text.hpp"

namespace weft {

WriteSet::WriteSet(std::vector<std::string> paths) : paths_(std::move(paths)) { std::ranges::sort(paths_); }

WriteSet WriteSet::of(const Workflow& workflow, const os::Path& folder, FileId first) {
  const std::string start = std::filesystem::weakly_canonical(folder) / "";
  std::vector<std::string> paths;
  for (const File& file : workflow.files | std::views::drop(index_of(first))) {
    if (file.writer && !file.is_pattern && !is_node_local(file.path) && !file.path.starts_with("/dev/"))
      paths.push_back(file.path.starts_with('/') ? file.path : start + file.path);
  }
  return WriteSet(std::move(paths));
}

WriteSet WriteSet::read(const os::Path& file) {
  return os::exists_after_refresh(file) ? WriteSet(split(os::read_file(file), '\0')) : WriteSet();
}

std::string WriteSet::as_text() const {
  std::string text;
  for (const std::string& path : paths_) text.append(path).push_back('\0');
  return text;
}

void WriteSet::write(const os::Path& file) const { os::replace_file(file, as_text()); }

void WriteSet::append_to(const os::Path& file) const {
  os::write_all(os::open_file(file, O_WRONLY | O_APPEND).get(), as_text(), file.native());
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
