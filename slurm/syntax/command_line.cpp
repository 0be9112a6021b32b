#include "slurm/syntax/command_line.hpp"

#include <algorithm>

#include "slurm/syntax/known_options.hpp"
#include "slurm/syntax/protocol.hpp"
#include "slurm/syntax/starts_with.hpp"

namespace weft::sbatch {
namespace {

KnownOption without_alias(const KnownOption& option) {
  if (option.name == "tasks-per-node") return *find_option("ntasks-per-node");
  if (option.name == "ntasks-per-tres") return *find_option("ntasks-per-gpu");
  return option.name == "cluster" ? *find_option("clusters") : option;
}

/// An ambiguous abbreviation stays as it was typed.
KnownOption by_long_name(std::string_view typed) {
  if (const KnownOption* const exact = find_option(typed)) return without_alias(*exact);
  for (const bool is_recent : {false, true}) {
    std::vector<KnownOption> fitting;
    std::copy_if(std::begin(kKnownOptions), std::end(kKnownOptions), std::back_inserter(fitting),
                 [&](const KnownOption& option) {
                   return option.of != Of::srun && option.is_recent == is_recent &&
                          starts_with(option.name, typed);
                 });
    if (!fitting.empty()) return fitting.size() == 1 ? without_alias(fitting.front()) : KnownOption{typed};
  }
  std::optional<KnownOption> ours;
  for (const DagOption& option : kDagOptions) {
    if (option.name == typed || (!ours && starts_with(option.name, typed)))
      ours = KnownOption{option.name, 0, option.value_name.empty() ? Takes::nothing : Takes::value};
  }
  return ours.value_or(KnownOption{typed});
}

KnownOption by_letter(std::string_view letter) {
  for (const KnownOption& option : kKnownOptions) {
    if (option.letter == letter.front() && option.of != Of::srun) return option;
  }
  return {letter};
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
    if (argument == "--" && next == arguments.size()) return;
    if (argument == "--" || argument.size() < 2 || argument.front() != '-') {
      script = argument == "--" ? arguments[next++] : argument;
      script_arguments.assign(arguments.begin() + static_cast<std::ptrdiff_t>(next), arguments.end());
      return;
    }
    // An option of another plugin's may have no value, and must not swallow ours.
    if (read_options(argument, options) && next < arguments.size()) {
      const bool is_ours = starts_with(arguments[next], "--dag") && options.back().name.size() > 1 &&
                           find_option(options.back().name) == nullptr;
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
