#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace weft::formats {

/// Finds the other names that symbolic links give a workflow's paths. It looks at each folder once.
class SymbolicLinks {
 public:
  explicit SymbolicLinks(std::filesystem::path workflow_folder) : folder_(std::move(workflow_folder)) {}

  /// Follows the links among the path's folders, but not a link at its end.
  std::string in_real_folder(const std::string& path);
  /// Remembers the links by which an output is spelled.
  void note_spelling(const std::string& output) { real_folder(output, true); }
  /// Returns the path with every link followed, and its names through the links that outputs are spelled
  /// with.
  std::vector<std::string> other_names_of(const std::string& path);

 private:
  struct Folder {
    std::string real;
    bool exists = true;
    bool is_noted = false;
  };

  /// Resolves the folder that holds the path. With `notes`, it remembers the links on the way.
  const Folder& real_folder(const std::string& path, bool notes);
  /// The links before the path's last part must have been followed already.
  Folder follow(const std::string& path);

  std::filesystem::path folder_;
  std::filesystem::path real_workflow_folder_;
  std::unordered_map<std::string, Folder> folders_;
  /// Maps a real folder to the links by which outputs reach it.
  std::multimap<std::string, std::string> spellings_;
};

}  // namespace weft::formats
