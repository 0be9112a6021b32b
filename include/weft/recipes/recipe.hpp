#pragma once

#include <functional>
#include <map>

#include "weft/recipes/job.hpp"
#include "weft/tasks/recipe_file.hpp"

namespace weft::client {

/// How to run one job: the default recipe, its program's over that, and its own values over both.
struct Recipe {
  Kind kind = Kind::sequential;
  // For bash.
  std::string setup;
  std::string compile;
  /// Goes before the command.
  std::string launch;
  /// The command of a job that has none, and the outputs of that.
  std::string run;
  std::vector<std::string> outputs;
  /// `run` is run for each input with this ending, which has the rest of its name in $name.
  std::string each;

  std::vector<int> nodes;
  std::vector<int> cores;
  int repeat = 1;
  std::map<std::string, std::string> env;
  /// Those that go into the workflow as they are, such as `memory`.
  std::map<std::string, std::string> task_keys;
  std::string partition;
  std::vector<std::string> sbatch_flags;
};

using RecipeFinder = std::function<std::optional<RecipeFile>(const std::string& name)>;

inline constexpr int kMostRepeats = 100;

/// One that comes with weft.
std::optional<RecipeFile> shipped_recipe(const std::string& name);

/// What `find` does not have, weft's own recipes may. Throws a FileError for a mistake in one.
Recipe recipe_for(const Job& job, const RecipeFinder& find);

}  // namespace weft::client
