#include "formats/expand/file_index.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/pattern.hpp"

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

void FileIndex::remove_output(FileId file) {
  const auto first = (*files_)[file].is_pattern ? std::nullopt : by_path_.find((*files_)[file].path);
  if (!first) return;
  std::vector<FileId> others = namesakes(*first);
  std::erase(others, file);
  duplicates_.erase(*first);
  by_path_.remove(*first);
  if (!others.empty()) by_path_.add(others.front());
  if (others.size() > 1) duplicates_.emplace(others.front(), others);
}

void FileIndex::refresh(const std::vector<FileId>& superseded) {
  const auto is_superseded = [&](FileId file) { return (*files_)[file].is_superseded; };
  for (const FileId file : superseded) remove_output(file);
  std::erase_if(open_outputs_, is_superseded);
  matches_.clear();
  contents_.clear();
  if (!sorted_outputs_) return;
  if (!superseded.empty()) std::erase_if(*sorted_outputs_, is_superseded);
  sort_new_outputs(*sorted_outputs_);
}

void FileIndex::sort_new_outputs(std::vector<FileId>& sorted) {
  const auto path_of = [this](FileId file) { return std::string_view((*files_)[file].path); };
  const auto known = std::ssize(sorted);
  for (; sorted_ < files_->size(); ++sorted_) {
    const File& output = (*files_)[static_cast<FileId>(sorted_)];
    if (output.writer && !output.is_pattern && !output.is_superseded)
      sorted.push_back(static_cast<FileId>(sorted_));
  }
  std::ranges::sort(sorted.begin() + known, sorted.end(), {}, path_of);
  std::ranges::inplace_merge(sorted, sorted.begin() + known, {}, path_of);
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
    return matches_pattern(pattern, text, {.takes_contents = true, .takes_hidden = true});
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
    sort_new_outputs(outputs);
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

void FileIndex::add_matches(const std::string& pattern, bool takes_contents, std::vector<FileId>& matches) {
  const std::string_view suffix = std::string_view(pattern).substr(pattern.find_last_of("*?]\\/") + 1);
  for (const FileId file : outputs_starting_with(fixed_start_of(pattern))) {
    const std::string& path = (*files_)[file].path;
    if (path.find(suffix) != std::string::npos && matches_pattern(pattern, path, {takes_contents, true}))
      matches.push_back(file);
  }
}

void FileIndex::add_possible_matches(const std::string& pattern, std::vector<FileId>& all) {
  std::vector<FileId> matches;
  add_matches(pattern, true, matches);
  // `runs/*/x.csv` reads inside the outputs `runs/1` and `runs/2`. With `**`, there may be such folders
  // beside the outputs that fit.
  const std::size_t wildcard = pattern.find_first_of("*?[");
  const bool has_any_depth = pattern.find("**") != std::string::npos;
  for (std::size_t slash = pattern.find('/', wildcard);
       (has_any_depth || matches.empty()) && slash != std::string::npos;
       slash = pattern.find('/', slash + 1)) {
    std::vector<FileId> folders;
    add_matches(pattern.substr(0, slash), false, folders);
    // Such wildcards fit nearly every output, and those with an extension are hardly folders.
    std::ranges::copy_if(folders, std::back_inserter(matches), [&](FileId file) {
      const std::string& path = (*files_)[file].path;
      return (wildcard > 0 && !has_any_depth) || path.find('.', path.rfind('/') + 1) == std::string::npos;
    });
  }
  all.insert(all.end(), matches.begin(), matches.end());
}

const std::vector<FileId>& FileIndex::outputs_matching(const std::string& pattern) {
  const auto [entry, is_new] = matches_.try_emplace(pattern);
  std::vector<FileId>& matches = entry->second;
  if (!is_new) return matches;
  for (const std::string& one : expand_braces(pattern)) add_possible_matches(one, matches);
  sort_and_drop_repeats(matches);
  return matches;
}

}  // namespace weft::formats
