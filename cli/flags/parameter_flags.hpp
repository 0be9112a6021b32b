#pragma once

#include "cli/flags/flags.hpp"
#include "weft/model/workflow/step.hpp"

namespace weft::cli {

/// Holds --set and --params as typed.
struct ParameterFlags {
  std::vector<std::string> assignments;
  std::vector<std::string> files;

  void declare(Flags& flags);
  /// Reads the files. Throws an InputError for a mistake.
  Variables values() const;
};

}  // namespace weft::cli
