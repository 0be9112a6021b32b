#include "formats/expand/file_index.hpp"

#include <algorithm>

#include <fnmatch.h>

#include "base/paths.hpp"

namespace weft::formats {

std::string FileIndex::normalize(const std::string& path) const { return normal_path(folder_, path); }

bool FileIndex::has_writers(const std::string& path, const std::string& pattern) {
  bool has_any = !open_outputs_for(pattern.empty() ? path : pattern, false).empty();
  find_writers(path, pattern, [&](const std::vector<FileId>& outputs, bool) { has_any |= !outputs.empty(); });
  return has_any;
}

std::string FileIndex::name_among_outputs(const std::string& path, bool is_pattern) {
  const auto is_written = [&](const std::string& name) { return has_writers(name, is_pattern ? name : ""); };
  if (is_node_local(path) || is_written(path)) return path;
  for (; noted_ < files_->size(); ++noted_) {
    const File& file = (*files_)[static_cast<FileId>(noted_)];
    if (file.writer && !is_node_local(file.path)) links_.note_spelling(file.path);
  }
  const std::vector<std::string> names = links_.other_names_of(path);
  const auto written = std::ranges::find_if(names, is_written);
  return written == names.end() ? path : *written;
}

FileId FileIndex::find_or_add(const std::string& path, int line) {
  if (const auto known = by_path_.find(path)) return *known;
  const FileId file = files_->add({.path = path, .line = line});
  by_path_.add(file);
  return file;
}

void FileIndex::add_output(FileId file) {
  if ((*files_)[file].is_pattern) return open_outputs_.push_back(file);
  const auto first = by_path_.find((*files_)[file].path);
  if (!first) return by_path_.add(file);
  duplicates_.try_emplace(*first, 1, *first).first->second.push_back(file);
}

std::vector<FileId> FileIndex::namesakes(FileId first) const {
  return duplicates_.contains(first) ? duplicates_.at(first) : std::vector{first};
}

std::vector<FileId> FileIndex::makers(FileId first) const {
  const std::span<const FileId> all =
      duplicates_.contains(first) ? std::span(duplicates_.at(first)) : std::span<const FileId>(&first, 1);
  return {all.begin(), std::ranges::find_if(all, [&](FileId file) { return (*files_)[file].is_updated; })};
}

void FileIndex::find_writers(const std::string& path, const std::string& pattern,
                             const std::function<void(const std::vector<FileId>&, bool)>& visit) {
  auto output = find_output(path);
  if (!output) output = output_holding(path);
  if (!output) {
    visit(outputs_inside(path), false);
  } else if (duplicates_.contains(*output)) {
    visit(duplicates_.at(*output), false);
  } else {
    visit({*output}, true);
  }
  if (!pattern.empty()) visit(outputs_matching(pattern), false);
}

std::vector<FileId> FileIndex::open_outputs_for(const std::string& path, bool widely) const {
  const auto fits = [](const std::string& pattern, const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), FNM_PATHNAME | FNM_LEADING_DIR) == 0;
  };
  std::vector<FileId> found;
  std::ranges::copy_if(open_outputs_, std::back_inserter(found), [&](FileId file) {
    const std::string& output = (*files_)[file].path;
    return output == path || fits(path, output) || (widely && fits(output, path));
  });
  return found;
}

std::optional<FileId> FileIndex::find_output(const std::string& path) const {
  const auto found = by_path_.find(path);
  return found && (*files_)[*found].writer ? found : std::nullopt;
}

std::span<const FileId> FileIndex::outputs_starting_with(std::string_view prefix) {
  const auto path_of = [this](FileId file) { return std::string_view((*files_)[file].path); };
  if (!sorted_outputs_) {
    std::vector<FileId> outputs;
    for (const FileId file : files_->ids()) {
      const File& output = (*files_)[file];
      if (output.writer && !output.is_pattern && !output.is_superseded) outputs.push_back(file);
    }
    std::ranges::sort(outputs, {}, path_of);
    sorted_outputs_ = std::move(outputs);
  }
  return std::ranges::equal_range(*sorted_outputs_, prefix, {},
                                  [&](FileId file) { return path_of(file).substr(0, prefix.size()); });
}

std::optional<FileId> FileIndex::output_holding(std::string path) const {
  for (std::size_t slash = path.rfind('/'); slash != std::string::npos; slash = path.rfind('/')) {
    path.resize(slash);
    if (const auto output = find_output(path)) return output;
  }
  return std::nullopt;
}

const std::vector<FileId>& FileIndex::outputs_inside(const std::string& folder) {
  static const std::vector<FileId> kNoFiles;
  const auto inside = outputs_starting_with(folder + '/');
  if (inside.empty()) return kNoFiles;
  const auto [entry, is_new] = contents_.try_emplace(folder, inside.begin(), inside.end());
  if (is_new) std::ranges::sort(entry->second);
  return entry->second;
}

void FileIndex::add_matches(const std::string& pattern, int flags, std::vector<FileId>& matches) {
  const std::string_view text = pattern;
  const std::string_view suffix = text.substr(text.find_last_of("*?]\\") + 1);
  for (const FileId file : outputs_starting_with(text.substr(0, text.find_first_of("*?[\\")))) {
    const std::string& path = (*files_)[file].path;
    if (path.find(suffix) != std::string::npos &&
        fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME | flags) == 0) {
      matches.push_back(file);
    }
  }
}

const std::vector<FileId>& FileIndex::outputs_matching(const std::string& pattern) {
  const auto [entry, is_new] = matches_.try_emplace(pattern);
  std::vector<FileId>& matches = entry->second;
  if (!is_new) return matches;
  add_matches(pattern, FNM_LEADING_DIR, matches);
  // `runs/*/x.csv` reads inside the outputs `runs/1` and `runs/2`.
  const std::size_t wildcard = pattern.find_first_of("*?[");
  for (std::size_t slash = pattern.find('/', wildcard); matches.empty() && slash != std::string::npos;
       slash = pattern.find('/', slash + 1)) {
    add_matches(pattern.substr(0, slash), 0, matches);
    // A leading `*` fits every output beside the workflow, and those with an extension are hardly folders.
    std::erase_if(matches, [&](FileId file) {
      return wildcard == 0 && (*files_)[file].path.find('.') != std::string::npos;
    });
  }
  std::ranges::sort(matches);
  return matches;
}

}  // namespace weft::formats
