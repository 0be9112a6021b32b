#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/expand/symbolic_links.hpp"
#include "formats/syntax/name_index.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

/// A workflow's files by path. All outputs must be declared before any input is looked up.
class FileIndex {
 public:
  FileIndex(IdVector<FileId, File>& files, std::filesystem::path folder)
      : files_(&files),
        folder_(std::move(folder)),
        links_(folder_),
        by_path_([&files](FileId file) { return std::string_view(files[file].path); }) {}

  /// Gives each file one spelling: it has no `./` or trailing slash, and is relative if it is inside the
  /// workflow's folder.
  std::string normalize(const std::string& path) const;
  /// If symbolic links give the input another name that a task writes, this returns that name.
  std::string name_among_outputs(const std::string& path, bool is_pattern);
  SymbolicLinks& links() { return links_; }
  FileId find_or_add(const std::string& path, int line);

  /// Indexes an output that has been added to the files. Other outputs may have the same path.
  void add_output(FileId file);
  /// Drops these outputs, which are superseded now, and lets later questions see all that were added.
  void refresh(const std::vector<FileId>& superseded);

  /// Calls `visit` with each sorted list of outputs that an input reads, and whether it needs them all. A
  /// list of several lasts until `refresh`. `pattern` is empty unless the input has wildcards.
  void find_writers(const std::string& path, const std::string& pattern,
                    const std::function<void(const std::vector<FileId>&, bool)>& visit);
  /// Finds the patterns that represent outputs of open sweeps and that the input may read. A plain path
  /// matches a pattern inside it. With `widely`, it also matches a pattern that it fits.
  std::vector<FileId> open_outputs_for(const std::string& path, bool widely) const;
  /// Returns `first` and all later outputs with the same path.
  std::vector<FileId> namesakes(FileId first) const;
  /// Returns those of them that create the file, and do not just update it.
  std::vector<FileId> makers(FileId first) const;
  const std::unordered_map<FileId, std::vector<FileId>>& duplicate_outputs() const { return duplicates_; }

  std::optional<FileId> find_output(const std::string& path) const;
  /// Finds the output that is a folder with `path` inside it.
  std::optional<FileId> output_holding(std::string path) const;

 private:
  void remove_output(FileId file);
  void sort_new_outputs(std::vector<FileId>& sorted);
  bool has_writers(const std::string& path, const std::string& pattern);
  const std::vector<FileId>& outputs_inside(const std::string& folder);
  /// Finds the outputs that fit, or lie in a folder that fits. If there are none, it finds the output folders
  /// that could hold a match.
  const std::vector<FileId>& outputs_matching(const std::string& pattern);
  // The patterns of these two have no braces.
  void add_possible_matches(const std::string& pattern, std::vector<FileId>& all);
  void add_matches(const std::string& pattern, bool takes_contents, std::vector<FileId>& matches);
  std::span<const FileId> outputs_starting_with(std::string_view prefix);

  IdVector<FileId, File>* files_;
  std::filesystem::path folder_;
  SymbolicLinks links_;
  /// How many of the files `links_` has seen.
  std::size_t noted_ = 0;
  NameIndex<FileId> by_path_;
  /// For each path with several outputs, this maps the first of them to all.
  std::unordered_map<FileId, std::vector<FileId>> duplicates_;
  std::vector<FileId> open_outputs_;
  std::optional<std::vector<FileId>> sorted_outputs_;
  /// How many of the files `sorted_outputs_` has seen.
  std::size_t sorted_ = 0;
  std::unordered_map<std::string, std::vector<FileId>> matches_;
  std::unordered_map<std::string, std::vector<FileId>> contents_;
};

}  // namespace weft::formats
