#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/expand/symbolic_links.hpp"
#include "formats/syntax/name_index.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// A workflow's files by path. All outputs must be declared before any input is looked up.
class FileIndex {
 public:
  FileIndex(IdVector<FileId, File>& files, std::filesystem::path folder)
      : files_(&files),
        folder_(std::move(folder)),
        links_(folder_),
        by_path_([&files](FileId file) { return std::string_view(files[file].path); }) {}

  /// One spelling for each file: no `./` or trailing slash, and relative if it is inside the workflow's
  /// folder.
  std::string normalize(const std::string& path) const;
  /// The input as the outputs spell it, if symbolic links give it another name that a task writes.
  std::string name_among_outputs(const std::string& path, bool is_pattern);
  SymbolicLinks& links() { return links_; }
  FileId find_or_add(const std::string& path, int line);

  /// Makes an output that is already among the files known, beside any others of its path.
  void add_output(FileId file);

  /// Calls `visit` with each sorted list of outputs that an input reads, and whether it needs them all. A
  /// list of several lasts as long as the index. `pattern` is empty unless the input has wildcards.
  void find_writers(const std::string& path, const std::string& pattern,
                    const std::function<void(const std::vector<FileId>&, bool)>& visit);
  /// The stand-ins for outputs of open sweeps that the input may read. Unless it is `widely`, a plain path
  /// fits only as their folder.
  std::vector<FileId> open_outputs_for(const std::string& path, bool widely) const;
  /// `first` and all later outputs of its path.
  std::vector<FileId> namesakes(FileId first) const;
  /// Those of them that are not updates.
  std::vector<FileId> makers(FileId first) const;
  const std::unordered_map<FileId, std::vector<FileId>>& rivals() const { return rivals_; }

  std::optional<FileId> find_output(const std::string& path) const;
  /// The output that is a folder with `path` inside it.
  std::optional<FileId> output_holding(std::string path) const;

 private:
  bool has_writers(const std::string& path, const std::string& pattern);
  const std::vector<FileId>& outputs_inside(const std::string& folder);
  /// The outputs that fit, or lie in a folder that fits; else those that are folders in which it could fit.
  const std::vector<FileId>& outputs_matching(const std::string& pattern);
  void add_matches(const std::string& pattern, int flags, std::vector<FileId>& matches);
  std::span<const FileId> outputs_starting_with(std::string_view prefix);

  IdVector<FileId, File>* files_;
  std::filesystem::path folder_;
  SymbolicLinks links_;
  /// How many of the files `links_` has seen.
  std::size_t noted_ = 0;
  NameIndex<FileId> by_path_;
  /// By the first of each.
  std::unordered_map<FileId, std::vector<FileId>> rivals_;
  std::vector<FileId> open_outputs_;
  std::optional<std::vector<FileId>> sorted_outputs_;
  std::unordered_map<std::string, std::vector<FileId>> matches_;
  std::unordered_map<std::string, std::vector<FileId>> contents_;
};

}  // namespace weft
