#pragma once

#include <cstdint>
#include <string_view>

namespace weft::sbatch {

enum class Takes : std::uint8_t {
  value,
  nothing,
  /// A value is optional, and must be in the same argument.
  attached_value,
};

struct KnownOption {
  std::string_view name;
  char letter = 0;
  Takes takes = Takes::value;
};

/// The options of sbatch that take no value, have a letter with a value, or are read by weft. Any other is
/// assumed to take a value.
inline constexpr KnownOption kKnownOptions[] = {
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
};

}  // namespace weft::sbatch
