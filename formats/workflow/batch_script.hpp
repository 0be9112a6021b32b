#pragma once

#include <filesystem>

#include "weft/model/workflow.hpp"

namespace weft::formats {

/// A script as sbatch would take it.
struct BatchScript {
  /// Throws a FileError, which names `source`, for a directive that is wrong or would change what runs.
  BatchScript(std::string_view bytes, const std::string& source);

  /// Sets the step's needs, constraint, timeout and batch settings.
  void apply_to(Step& step) const;
  /// Warns of the directives that have no effect.
  void add_warnings_to(Workflow& workflow) const;
  /// Returns a command for bash. The script need not be executable.
  std::string command_for(const std::filesystem::path& path) const;

  std::vector<std::string> interpreter;
  Resources needs;
  int nodes = 1;
  Constraint constraint;
  std::optional<Seconds> time_limit;
  /// The value of --chdir.
  std::string dir;
  std::shared_ptr<const BatchSettings> settings;
  std::vector<std::string> warnings;
  std::vector<std::string> allocation_warnings;
};

/// What Slurm tells every member of an array about the whole. Empty if there is none.
Variables array_variables(const BatchSettings& settings);

}  // namespace weft::formats
