#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::sbatch {

/// sbatch's arguments, read as sbatch will read them. SPANK has no access to sbatch's own result.
struct CommandLine {
  struct Option {
    /// This is the long name, without dashes, even if it was typed short or abbreviated.
    std::string name;
    std::string value;
  };

  /// The arguments do not include the program's name.
  explicit CommandLine(const std::vector<std::string>& arguments);

  /// Gives the value from the last time that the option was given.
  std::optional<std::string> find(std::string_view name) const;

  std::vector<Option> options;
  /// This is the first argument that is no option. Those after it are the script's own.
  std::optional<std::string> script;
  std::vector<std::string> script_arguments;
};

}  // namespace weft::sbatch
