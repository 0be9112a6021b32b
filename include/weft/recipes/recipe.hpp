#pragma once

#include <functional>
#include <map>

#include "weft/recipes/job.hpp"
#include "weft/tasks/recipe_file.hpp"

namespace weft::client {

/// Says how to run one job. The job's own values override its program's recipe, which overrides the default
/// one.
struct Recipe {
  Kind kind = Kind::sequential;
  // These two are scripts for bash.
  std::string setup;
  std::string compile;
  /// The launcher, such as mpirun, which goes before the command.
  std::string launch;
  /// The command for a job that gives none, and that command's outputs.
  std::string run;
  std::vector<std::string> outputs;
  /// If it is set, `run` runs once for each input with this ending, and gets the rest of the name in $name.
  std::string each;

  std::vector<int> nodes;
  std::vector<int> cores;
  int repeat = 1;
  std::map<std::string, std::string> env;
  /// The keys that are copied into the workflow's task, such as `memory`.
  std::map<std::string, std::string> task_keys;
  std::string partition;
  std::vector<std::string> sbatch_flags;
};

using RecipeFinder = std::function<std::optional<RecipeFile>(const std::string& name)>;

inline constexpr int kMostRepeats = 100;

/// Gives a recipe that comes with weft.
std::optional<RecipeFile> shipped_recipe(const std::string& name);

/// Merges the job's recipes. If `find` lacks one, a shipped recipe is used. Throws a FileError for a mistake
/// in a recipe.
Recipe recipe_for(const Job& job, const RecipeFinder& find);

}  // namespace weft::client
