#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::client {

/// An experiment is a scaling study: it runs the command at each of several sizes.
enum class Kind : std::uint8_t { sequential, parallel, experiment };

/// What is left empty comes from the program's recipe.
struct Job {
  std::string name;
  /// The recipe's name. If empty, that of the command's program. One that has none gets the default.
  std::string program;
  /// A program and its arguments, which no shell rewrites.
  std::vector<std::string> command;
  /// Files or folders. One inside `folder` keeps its path from there, and any other its last name.
  std::vector<std::filesystem::path> inputs;
  /// Files or folders that the command must write, or patterns such as `*.log` of those that it may.
  std::vector<std::string> outputs;
  /// Sent like inputs, and compiled on the cluster by `compile`, a bash command that finds all but the
  /// headers in "$@".
  std::vector<std::filesystem::path> sources;
  std::string compile;

  /// If empty, what `nodes` and `cores` imply, else the recipe's.
  std::optional<Kind> kind;
  /// One of each, or for an experiment several. Cores are for each node.
  std::vector<int> nodes;
  std::vector<int> cores;
  /// How often an experiment runs each size.
  std::optional<int> repeat;
  /// For each run of the command, as in `90m`.
  std::string timeout;
  std::string partition;
  /// Such as `--account=lab`.
  std::vector<std::string> sbatch_flags;

  /// What inputs and sources are relative to, and where results go unless `results` says otherwise.
  std::filesystem::path folder = ".";
  std::filesystem::path results;
};

}  // namespace weft::client
