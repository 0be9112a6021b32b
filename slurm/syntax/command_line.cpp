#include "slurm/syntax/command_line.hpp"

#include <algorithm>

#include "slurm/syntax/known_options.hpp"
#include "slurm/syntax/protocol.hpp"
#include "slurm/syntax/starts_with.hpp"

namespace weft::sbatch {
namespace {

/// sbatch refuses an ambiguous abbreviation, so the first match will do.
KnownOption by_long_name(std::string_view typed) {
  std::optional<KnownOption> abbreviated;
  for (const KnownOption& option : kKnownOptions) {
    if (option.name == typed) return typed == "tasks-per-node" ? KnownOption{"ntasks-per-node"} : option;
    if (!abbreviated && starts_with(option.name, typed)) abbreviated = option;
  }
  for (const DagOption& option : kDagOptions) {
    if (!abbreviated && starts_with(option.name, typed))
      abbreviated = KnownOption{option.name, 0, option.value_name.empty() ? Takes::nothing : Takes::value};
  }
  return abbreviated.value_or(KnownOption{typed});
}

KnownOption by_letter(std::string_view letter) {
  for (const KnownOption& option : kKnownOptions) {
    if (option.letter == letter.front()) return option;
  }
  return {letter};
}

bool is_known(std::string_view name) {
  return std::any_of(std::begin(kKnownOptions), std::end(kKnownOptions),
                     [&](const KnownOption& option) { return option.name == name; });
}

/// Adds the options in one argument. It returns true if the last of them takes the next argument as its
/// value.
bool read_options(std::string_view argument, std::vector<CommandLine::Option>& options) {
  if (starts_with(argument, "--")) {
    const std::size_t equals = argument.find('=');
    const bool attached = equals != std::string_view::npos;
    const KnownOption option = by_long_name(argument.substr(0, equals).substr(2));
    options.push_back({std::string(option.name), attached ? std::string(argument.substr(equals + 1)) : ""});
    return option.takes == Takes::value && !attached;
  }
  for (std::string_view letters = argument.substr(1); !letters.empty();) {
    const KnownOption option = by_letter(letters.substr(0, 1));
    letters.remove_prefix(1);
    options.push_back({std::string(option.name), option.takes == Takes::nothing ? "" : std::string(letters)});
    if (option.takes != Takes::nothing) return option.takes == Takes::value && letters.empty();
  }
  return false;
}

}  // namespace

CommandLine::CommandLine(const std::vector<std::string>& arguments) {
  for (std::size_t next = 0; next < arguments.size();) {
    const std::string& argument = arguments[next++];
    if (argument == "--") {
      if (next < arguments.size()) script = arguments[next];
      return;
    }
    if (argument.size() < 2 || argument.front() != '-') {
      script = argument;
      return;
    }
    // An option of another plugin's may have no value, and must not swallow ours.
    if (read_options(argument, options) && next < arguments.size()) {
      const bool is_ours = starts_with(arguments[next], "--dag") && options.back().name.size() > 1 &&
                           !is_known(options.back().name);
      if (!is_ours) options.back().value = arguments[next++];
    }
  }
}

std::optional<std::string> CommandLine::find(std::string_view name) const {
  std::optional<std::string> value;
  for (const Option& option : options) {
    if (option.name == name) value = option.value;
  }
  return value;
}

}  // namespace weft::sbatch
