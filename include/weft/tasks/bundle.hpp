#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace weft::client {

/// A workflow, with all that it needs on the cluster.
struct Bundle {
  std::string name;
  /// One of `files` or `texts`.
  std::string workflow;
  /// From the name that each has on the cluster to its absolute path here.
  std::map<std::string, std::string> files;
  /// Files that exist only there, by name.
  std::map<std::string, std::string> texts;
  /// For `weft submit` and for sbatch.
  std::vector<std::string> flags;
  std::vector<std::string> sbatch_flags;
  /// The absolute folder here that gets the outputs which its tasks declare.
  std::string results;
  /// Patterns of more files to fetch, once the run has succeeded.
  std::vector<std::string> extra_results;
  /// Outputs that are here already. They stay behind, and the results will replace them.
  std::vector<std::string> old_outputs;

  /// Adds a file, or a folder with all that is in it. One inside `base` keeps its path from there, and any
  /// other its last name. Gives that name, and throws an InputError if it is missing or the name is taken.
  std::string add(const std::filesystem::path& path, const std::filesystem::path& base);
};

/// A workflow file as it is, whose results come back beside it. With it goes `sent`, or if that is empty its
/// whole folder, less earlier runs, its own outputs, and hidden files that it does not name.
Bundle bundle_workflow(const std::filesystem::path& file,
                       const std::vector<std::filesystem::path>& sent = {});

}  // namespace weft::client
