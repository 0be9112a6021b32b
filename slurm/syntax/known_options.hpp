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

enum class OfCommand : std::uint8_t { both, sbatch, srun };

struct KnownOption {
  std::string_view name;
  char letter = 0;
  Takes takes = Takes::value;
  OfCommand command = OfCommand::both;

  bool is_of_sbatch() const { return command != OfCommand::srun; }
  bool is_of_srun() const { return command != OfCommand::sbatch; }
};

/// The options of sbatch and srun that take no value, have a letter with a value, or are read by weft. Any
/// other is assumed to take a value. CommandLine reads this table, and the wrapper of srun is filled in from
/// it.
inline constexpr KnownOption kKnownOptions[] = {
    {"account", 'A'},
    {"array", 'a', Takes::value, OfCommand::sbatch},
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
    {"nodefile", 'F', Takes::value, OfCommand::sbatch},
    {"nodelist", 'w'},
    {"nodes", 'N'},
    {"ntasks", 'n'},
    {"ntasks-per-node"},
    {"tasks-per-node"},
    {"partition", 'p'},
    {"reservation"},
    {"time", 't'},
    {"wrap", 0, Takes::value, OfCommand::sbatch},
    {"exclusive", 0, Takes::attached_value},
    {"get-user-env", 0, Takes::attached_value, OfCommand::sbatch},
    {"nice", 0, Takes::attached_value},
    {"no-kill", 'k', Takes::attached_value},
    {"oom-kill-step", 0, Takes::attached_value, OfCommand::sbatch},
    {"propagate", 0, Takes::attached_value},
    {"consolidate-segments", 0, Takes::nothing, OfCommand::sbatch},
    {"contiguous", 0, Takes::nothing},
    {"help", 'h', Takes::nothing},
    {"hold", 'H', Takes::nothing},
    {"ignore-pbs", 0, Takes::nothing, OfCommand::sbatch},
    {"no-requeue", 0, Takes::nothing, OfCommand::sbatch},
    {"overcommit", 'O', Takes::nothing},
    {"oversubscribe", 's', Takes::nothing},
    {"parsable", 0, Takes::nothing, OfCommand::sbatch},
    {"quiet", 'Q', Takes::nothing},
    {"reboot", 0, Takes::nothing},
    {"requeue", 0, Takes::nothing, OfCommand::sbatch},
    {"spread-job", 0, Takes::nothing},
    {"spread-segments", 0, Takes::nothing, OfCommand::sbatch},
    {"stepmgr", 0, Takes::nothing, OfCommand::sbatch},
    {"test-only", 0, Takes::nothing},
    {"usage", 0, Takes::nothing},
    {"use-min-nodes", 0, Takes::nothing},
    {"verbose", 'v', Takes::nothing},
    {"version", 'V', Takes::nothing},
    {"wait", 'W', Takes::nothing, OfCommand::sbatch},
    {"relative", 'r', Takes::value, OfCommand::srun},
    {"threads", 'T', Takes::value, OfCommand::srun},
    {"bcast", 0, Takes::attached_value, OfCommand::srun},
    {"compress", 0, Takes::attached_value, OfCommand::srun},
    {"disable-status", 0, Takes::nothing, OfCommand::srun},
    {"external-launcher", 0, Takes::nothing, OfCommand::srun},
    {"immediate", 0, Takes::attached_value, OfCommand::srun},
    {"kill-on-bad-exit", 0, Takes::attached_value, OfCommand::srun},
    {"label", 0, Takes::nothing, OfCommand::srun},
    {"multi-prog", 0, Takes::nothing, OfCommand::srun},
    {"no-allocate", 0, Takes::nothing, OfCommand::srun},
    {"overlap", 0, Takes::nothing, OfCommand::srun},
    {"preserve-env", 0, Takes::nothing, OfCommand::srun},
    {"pty", 0, Takes::attached_value, OfCommand::srun},
    {"quit-on-interrupt", 0, Takes::nothing, OfCommand::srun},
    {"resv-ports", 0, Takes::attached_value, OfCommand::srun},
    {"send-libs", 0, Takes::attached_value, OfCommand::srun},
    {"unbuffered", 0, Takes::nothing, OfCommand::srun},
    {"whole", 0, Takes::nothing, OfCommand::srun},
    {"x11", 0, Takes::attached_value, OfCommand::srun},
};

}  // namespace weft::sbatch
