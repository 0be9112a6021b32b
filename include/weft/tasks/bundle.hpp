#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace weft::client {

/// A workflow, with all that it needs on the cluster.
struct Bundle {
  std::string name;
  /// The name of the workflow's file, which is a key of `files` or `texts`.
  std::string workflow;
  /// Maps each file's name on the cluster to its absolute path on this machine.
  std::map<std::string, std::string> files;
  /// The contents of generated files, by their names on the cluster.
  std::map<std::string, std::string> texts;
  /// The flags for `weft submit` and for sbatch.
  std::vector<std::string> flags;
  std::vector<std::string> sbatch_flags;
  /// The absolute path of the local folder that receives the tasks' declared outputs.
  std::string results;
  /// Patterns of further files to fetch once the run has succeeded.
  std::vector<std::string> extra_results;
  /// Outputs that already exist on this machine. They are not sent, and the results will replace them.
  std::vector<std::string> old_outputs;

  /// Adds a file or a whole folder, and gives its name on the cluster. One inside `base` keeps its relative
  /// path, and any other keeps only its file name. Throws an InputError if it is missing or the name is
  /// taken.
  std::string add(const std::filesystem::path& path, const std::filesystem::path& base);
};

/// Bundles a workflow file with the files in `sent`. If `sent` is empty it takes the workflow's whole folder,
/// except earlier runs, the workflow's outputs, and hidden files that it does not declare. Results return to
/// that folder.
Bundle bundle_workflow(const std::filesystem::path& file,
                       const std::vector<std::filesystem::path>& sent = {});

}  // namespace weft::client
