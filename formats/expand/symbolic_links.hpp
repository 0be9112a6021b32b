#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace weft {

/// Finds the other names that symbolic links give a workflow's paths. It looks at each folder once.
class SymbolicLinks {
 public:
  explicit SymbolicLinks(std::filesystem::path workflow_folder) : folder_(std::move(workflow_folder)) {}

  /// The path with the links among its folders followed, but not one at its end.
  std::string in_real_folder(const std::string& path);
  /// Remembers the links by which an output is spelled.
  void note_spelling(const std::string& output) { real_folder(output, true); }
  /// The path with every link followed, and then as each noted spelling would have it.
  std::vector<std::string> other_names_of(const std::string& path);

 private:
  struct Folder {
    std::string real;
    bool exists = true;
    bool is_noted = false;
  };

  /// Of the folder that holds the path.
  const Folder& real_folder(const std::string& path, bool notes);
  /// The links before its last part are followed already.
  Folder follow(const std::string& path);

  std::filesystem::path folder_;
  std::filesystem::path real_workflow_folder_;
  std::unordered_map<std::string, Folder> folders_;
  /// From a real folder to the links by which outputs reach it.
  std::multimap<std::string, std::string> spellings_;
};

}  // namespace weft
