#pragma once

#include <filesystem>

#include "formats/batch/directives.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

/// A script as sbatch would take it.
class BatchScript {
 public:
  /// Throws a FileError, which names `source`, for a directive that is wrong or would change what runs.
  /// `source` is its path from `folder`. Each `$(name)` of the macros is replaced first.
  BatchScript(const std::string& original, const std::string& source, const std::filesystem::path& folder,
              const Variables& macros = {});
  /// Describes a job that has these options of sbatch's, and no text.
  static BatchScript with_flags(const std::vector<std::string>& flags);

  /// Sets the step's needs, constraint, timeout and batch settings, and the variables that it lacks.
  void apply_to(Step& step) const;
  /// Warns of the directives that have no effect.
  void add_warnings_to(Workflow& workflow) const;
  /// Returns a command for bash. The script need not be executable.
  std::string command() const;

  std::vector<std::string> interpreter;
  Resources needs;
  int nodes = 1;
  std::vector<ResourceNeed> resources;
  /// The values that --export sets.
  Variables env;
  Constraint constraint;
  std::optional<Seconds> time_limit;
  /// The value of --chdir.
  std::string dir;
  std::shared_ptr<const BatchSettings> settings;
  std::vector<std::string> warnings;
  std::vector<std::string> allocation_warnings;

 private:
  BatchScript() = default;
  void take(const Directives& directives, const std::string& source, BatchSettings read);
};

}  // namespace weft::formats
