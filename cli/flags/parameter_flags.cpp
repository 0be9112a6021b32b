#include "cli/flags/parameter_flags.hpp"

#include <fmt/format.h>

#include "weft/formats/formats.hpp"

namespace weft::cli {

void ParameterFlags::declare(Flags& flags) {
  flags.list("--set", "NAME=VALUE", assignments, "Set one of the workflow's params; may be repeated");
  flags.list("--params", "FILE", files, "Set params from this YAML or JSON file; --set overrides it");
}

Variables ParameterFlags::values() const {
  Variables values;
  for (const std::string& file : files) std::ranges::move(read_parameters(file), std::back_inserter(values));
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0)
      throw InputError(fmt::format("--set: '{}' is not NAME=VALUE", assignment));
    values.emplace_back(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
  return values;
}

}  // namespace weft::cli
