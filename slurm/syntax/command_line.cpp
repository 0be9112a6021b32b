#include "slurm/syntax/command_line.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "slurm/syntax/protocol.hpp"

namespace weft::sbatch {
namespace {

enum class Takes : std::uint8_t { value, nothing, attached_value };

struct KnownOption {
  std::string_view name;
  char letter = 0;
  Takes takes = Takes::value;
};

/// Every option without a value, and those with one that weft reads. Any other is taken to have a value.
constexpr auto kKnownOptions = std::to_array<KnownOption>({
    {"account", 'A'},
    {"array", 'a'},
    {"distribution", 'm'},
    {"error", 'e'},
    {"input", 'i'},
    {"licenses", 'L'},
    {"output", 'o'},
    {"qos", 'q'},
    {"core-spec", 'S'},
    {"begin", 'b'},
    {"chdir", 'D'},
    {"clusters", 'M'},
    {"comment"},
    {"constraint", 'C'},
    {"cpus-per-task", 'c'},
    {"dependency", 'd'},
    {"exclude", 'x'},
    {"extra-node-info", 'B'},
    {"gpus", 'G'},
    {"job-name", 'J'},
    {"mem"},
    {"mem-per-cpu"},
    {"nodefile", 'F'},
    {"nodelist", 'w'},
    {"nodes", 'N'},
    {"ntasks", 'n'},
    {"ntasks-per-node"},
    {"tasks-per-node"},
    {"partition", 'p'},
    {"reservation"},
    {"time", 't'},
    {"wrap"},
    {"exclusive", 0, Takes::attached_value},
    {"get-user-env", 0, Takes::attached_value},
    {"nice", 0, Takes::attached_value},
    {"no-kill", 'k', Takes::attached_value},
    {"oom-kill-step", 0, Takes::attached_value},
    {"propagate", 0, Takes::attached_value},
    {"consolidate-segments", 0, Takes::nothing},
    {"contiguous", 0, Takes::nothing},
    {"help", 'h', Takes::nothing},
    {"hold", 'H', Takes::nothing},
    {"ignore-pbs", 0, Takes::nothing},
    {"no-requeue", 0, Takes::nothing},
    {"overcommit", 'O', Takes::nothing},
    {"oversubscribe", 's', Takes::nothing},
    {"parsable", 0, Takes::nothing},
    {"quiet", 'Q', Takes::nothing},
    {"reboot", 0, Takes::nothing},
    {"requeue", 0, Takes::nothing},
    {"spread-job", 0, Takes::nothing},
    {"spread-segments", 0, Takes::nothing},
    {"stepmgr", 0, Takes::nothing},
    {"test-only", 0, Takes::nothing},
    {"usage", 0, Takes::nothing},
    {"use-min-nodes", 0, Takes::nothing},
    {"verbose", 'v', Takes::nothing},
    {"version", 'V', Takes::nothing},
    {"wait", 'W', Takes::nothing},
});

/// sbatch refuses an ambiguous abbreviation, so the first match will do.
KnownOption by_long_name(std::string_view typed) {
  std::optional<KnownOption> abbreviated;
  for (const KnownOption& option : kKnownOptions) {
    if (option.name == typed) return typed == "tasks-per-node" ? KnownOption{"ntasks-per-node"} : option;
    if (!abbreviated && option.name.starts_with(typed)) abbreviated = option;
  }
  for (const DagOption& option : kDagOptions) {
    if (!abbreviated && option.name.starts_with(typed))
      abbreviated = KnownOption{option.name, 0, option.value_name.empty() ? Takes::nothing : Takes::value};
  }
  return abbreviated.value_or(KnownOption{typed});
}

KnownOption by_letter(std::string_view letter) {
  const auto* const known = std::ranges::find(kKnownOptions, letter.front(), &KnownOption::letter);
  return known == kKnownOptions.end() ? KnownOption{letter} : *known;
}

/// Adds the options in one argument. True if the last of them takes the next argument as its value.
bool read_options(std::string_view argument, std::vector<CommandLine::Option>& options) {
  if (argument.starts_with("--")) {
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
      const bool is_ours = arguments[next].starts_with("--dag") && options.back().name.size() > 1 &&
                           std::ranges::count(kKnownOptions, options.back().name, &KnownOption::name) == 0;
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
