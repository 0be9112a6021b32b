#include "weft/formats/file_index.hpp"

#include <algorithm>

#include <fnmatch.h>

namespace weft {

std::string FileIndex::normalize(const std::string& path) const {
  // Nearly every path is already plain, and std::filesystem is slow by the million.
  const bool is_plain = !path.starts_with('/') && !path.ends_with('/') && !path.ends_with('.') &&
                        path.find("./") == std::string::npos && path.find("//") == std::string::npos;
  if (is_plain) return path;
  std::string normal = (folder_ / path).lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  if (normal == folder_.native()) return ".";
  const std::string inside = folder_ / "";
  return normal.starts_with(inside) ? normal.substr(inside.size()) : normal;
}

FileId FileIndex::find_or_add(const std::string& path, int line) {
  const auto [entry, is_new] = by_path_.try_emplace(path);
  if (is_new) entry->second = files_->add({.path = path, .line = line});
  return entry->second;
}

std::optional<FileId> FileIndex::find_output(const std::string& path) const {
  const auto found = by_path_.find(path);
  return found != by_path_.end() && (*files_)[found->second].writer ? std::optional(found->second)
                                                                    : std::nullopt;
}

std::span<const FileId> FileIndex::outputs_starting_with(std::string_view prefix) {
  const auto path_of = [this](FileId file) { return std::string_view((*files_)[file].path); };
  if (!sorted_outputs_) {
    std::vector<FileId> outputs;
    for (const FileId file : files_->ids()) {
      if ((*files_)[file].writer) outputs.push_back(file);
    }
    std::ranges::sort(outputs, {}, path_of);
    sorted_outputs_ = std::move(outputs);
  }
  return std::ranges::equal_range(*sorted_outputs_, prefix, {},
                                  [&](FileId file) { return path_of(file).substr(0, prefix.size()); });
}

std::vector<FileId> FileIndex::outputs_behind(const std::string& path) {
  for (std::string holder = path; !holder.empty();) {
    if (const auto output = find_output(holder)) return {*output};
    const std::size_t slash = holder.rfind('/');
    holder.resize(slash == std::string::npos ? 0 : slash);
  }
  const auto inside = outputs_starting_with(path + '/');
  return {inside.begin(), inside.end()};
}

const std::vector<FileId>& FileIndex::outputs_matching(const std::string& pattern) {
  const auto [entry, is_new] = matches_.try_emplace(pattern);
  if (!is_new) return entry->second;
  const std::string_view text = pattern;
  const std::string_view suffix = text.substr(text.find_last_of("*?]\\") + 1);
  for (const FileId file : outputs_starting_with(text.substr(0, text.find_first_of("*?[\\")))) {
    const std::string& path = (*files_)[file].path;
    if (path.ends_with(suffix) && fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME) == 0) {
      entry->second.push_back(file);
    }
  }
  return entry->second;
}

}  // namespace weft
