#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::client {

/// An experiment is a scaling study: it runs the command at each of several sizes.
enum class Kind : std::uint8_t { sequential, parallel, experiment };

/// A command to run on a cluster. A field that is left empty comes from the program's recipe.
struct Job {
  std::string name;
  /// The name of the recipe, which defaults to the command's program. If there is no such recipe, the default
  /// one is used.
  std::string program;
  /// A program and its arguments, which no shell rewrites.
  std::vector<std::string> command;
  /// Files or folders to send. One inside `folder` keeps its relative path, and any other keeps only its file
  /// name.
  std::vector<std::filesystem::path> inputs;
  /// Files or folders that the command must write, or patterns such as `*.log` for files that it may write.
  std::vector<std::string> outputs;
  /// Sources are sent like inputs. `compile` is a bash command that builds them on the cluster, and gets all
  /// but the headers in "$@".
  std::vector<std::filesystem::path> sources;
  std::string compile;

  /// If it is empty, the kind follows from `nodes` and `cores`, or else from the recipe.
  std::optional<Kind> kind;
  /// Each has one value, or several for an experiment. `cores` counts the cores on each node.
  std::vector<int> nodes;
  std::vector<int> cores;
  /// How often an experiment runs each size.
  std::optional<int> repeat;
  /// The time limit for each run of the command, such as `90m`.
  std::string timeout;
  std::string partition;
  /// Further flags for sbatch, such as `--account=lab`.
  std::vector<std::string> sbatch_flags;

  /// Inputs and sources are relative to this folder. Results go there too, unless `results` is set.
  std::filesystem::path folder = ".";
  std::filesystem::path results;
};

}  // namespace weft::client
