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

enum class Of : std::uint8_t { both, sbatch, srun };

/// What weft does with an option on the #SBATCH line of a task's script.
enum class InScript : std::uint8_t {
  read,
  /// It concerns only what sbatch prints, or how Slurm queues a job.
  no_effect,
  /// It concerns a whole job, so it holds only if the task is a job of its own.
  own_job,
  refused,
};

struct KnownOption {
  std::string_view name;
  char letter = 0;
  Takes takes = Takes::value;
  Of of = Of::both;
  InScript in_script = InScript::refused;
  /// It came after Slurm 22.05, where an abbreviation of it may mean an older option.
  bool is_recent = false;
};

/// Every option of sbatch and srun. A site's plugins may add others.
inline constexpr KnownOption kKnownOptions[] = {
    {"account", 'A', Takes::value, Of::both, InScript::own_job},
    {"acctg-freq", 0, Takes::value, Of::both, InScript::own_job},
    {"array", 'a', Takes::value, Of::sbatch, InScript::read},
    {"batch", 0, Takes::value, Of::sbatch, InScript::own_job},
    {"bb", 0, Takes::value, Of::both, InScript::refused},
    {"bbf", 0, Takes::value, Of::both, InScript::refused},
    {"begin", 'b', Takes::value, Of::both, InScript::refused},
    {"chdir", 'D', Takes::value, Of::both, InScript::read},
    {"cluster", 0, Takes::value, Of::both, InScript::own_job},
    {"cluster-constraint", 0, Takes::value, Of::both, InScript::own_job},
    {"clusters", 'M', Takes::value, Of::both, InScript::own_job},
    {"comment", 0, Takes::value, Of::both, InScript::no_effect},
    {"consolidate-segments", 0, Takes::nothing, Of::both, InScript::own_job, true},
    {"constraint", 'C', Takes::value, Of::both, InScript::read},
    {"container", 0, Takes::value, Of::both, InScript::refused},
    {"container-id", 0, Takes::value, Of::both, InScript::refused, true},
    {"context", 0, Takes::value, Of::both, InScript::own_job},
    {"contiguous", 0, Takes::nothing, Of::both, InScript::own_job},
    {"core-spec", 'S', Takes::value, Of::both, InScript::own_job},
    {"cores-per-socket", 0, Takes::value, Of::both, InScript::own_job},
    {"cpu-freq", 0, Takes::value, Of::both, InScript::own_job},
    {"cpus-per-gpu", 0, Takes::value, Of::both, InScript::read},
    {"cpus-per-task", 'c', Takes::value, Of::both, InScript::read},
    {"deadline", 0, Takes::value, Of::both, InScript::refused},
    {"delay-boot", 0, Takes::value, Of::both, InScript::own_job},
    {"dependency", 'd', Takes::value, Of::both, InScript::refused},
    {"distribution", 'm', Takes::value, Of::both, InScript::own_job},
    {"error", 'e', Takes::value, Of::both, InScript::read},
    {"exclude", 'x', Takes::value, Of::both, InScript::own_job},
    {"exclusive", 0, Takes::attached_value, Of::both, InScript::own_job},
    {"export", 0, Takes::value, Of::both, InScript::read},
    {"export-file", 0, Takes::value, Of::sbatch, InScript::refused},
    {"extra", 0, Takes::value, Of::both, InScript::own_job, true},
    {"extra-node-info", 'B', Takes::value, Of::both, InScript::own_job},
    {"get-user-env", 0, Takes::attached_value, Of::sbatch, InScript::no_effect},
    {"gid", 0, Takes::value, Of::both, InScript::refused},
    {"gpu-bind", 0, Takes::value, Of::both, InScript::own_job},
    {"gpu-freq", 0, Takes::value, Of::both, InScript::own_job},
    {"gpus", 'G', Takes::value, Of::both, InScript::read},
    {"gpus-per-node", 0, Takes::value, Of::both, InScript::read},
    {"gpus-per-socket", 0, Takes::value, Of::both, InScript::read},
    {"gpus-per-task", 0, Takes::value, Of::both, InScript::read},
    {"gres", 0, Takes::value, Of::both, InScript::read},
    {"gres-flags", 0, Takes::value, Of::both, InScript::own_job},
    {"help", 'h', Takes::nothing, Of::both, InScript::refused},
    {"hint", 0, Takes::value, Of::both, InScript::own_job},
    {"hold", 'H', Takes::nothing, Of::both, InScript::refused},
    {"ignore-pbs", 0, Takes::nothing, Of::sbatch, InScript::no_effect},
    {"input", 'i', Takes::value, Of::both, InScript::read},
    {"job-name", 'J', Takes::value, Of::both, InScript::read},
    {"kill-on-invalid-dep", 0, Takes::value, Of::sbatch, InScript::no_effect},
    {"licenses", 'L', Takes::value, Of::both, InScript::read},
    {"mail-type", 0, Takes::value, Of::both, InScript::own_job},
    {"mail-user", 0, Takes::value, Of::both, InScript::own_job},
    {"mcs-label", 0, Takes::value, Of::both, InScript::own_job},
    {"mem", 0, Takes::value, Of::both, InScript::read},
    {"mem-bind", 0, Takes::value, Of::both, InScript::own_job},
    {"mem-per-cpu", 0, Takes::value, Of::both, InScript::read},
    {"mem-per-gpu", 0, Takes::value, Of::both, InScript::read},
    {"mincpus", 0, Takes::value, Of::both, InScript::read},
    {"network", 0, Takes::value, Of::both, InScript::own_job},
    {"nice", 0, Takes::attached_value, Of::both, InScript::own_job},
    {"no-kill", 'k', Takes::attached_value, Of::both, InScript::no_effect},
    {"no-requeue", 0, Takes::nothing, Of::sbatch, InScript::no_effect},
    {"nodefile", 'F', Takes::value, Of::both, InScript::own_job},
    {"nodelist", 'w', Takes::value, Of::both, InScript::own_job},
    {"nodes", 'N', Takes::value, Of::both, InScript::read},
    {"ntasks", 'n', Takes::value, Of::both, InScript::read},
    {"ntasks-per-core", 0, Takes::value, Of::both, InScript::own_job},
    {"ntasks-per-gpu", 0, Takes::value, Of::both, InScript::read},
    {"ntasks-per-node", 0, Takes::value, Of::both, InScript::read},
    {"ntasks-per-socket", 0, Takes::value, Of::both, InScript::own_job},
    {"ntasks-per-tres", 0, Takes::value, Of::both, InScript::read},
    {"oom-kill-step", 0, Takes::attached_value, Of::both, InScript::own_job, true},
    {"open-mode", 0, Takes::value, Of::both, InScript::read},
    {"output", 'o', Takes::value, Of::both, InScript::read},
    {"overcommit", 'O', Takes::nothing, Of::both, InScript::read},
    {"oversubscribe", 's', Takes::nothing, Of::both, InScript::own_job},
    {"parsable", 0, Takes::nothing, Of::sbatch, InScript::no_effect},
    {"partition", 'p', Takes::value, Of::both, InScript::own_job},
    {"power", 0, Takes::value, Of::both, InScript::own_job},
    {"prefer", 0, Takes::value, Of::both, InScript::own_job},
    {"priority", 0, Takes::value, Of::both, InScript::own_job},
    {"profile", 0, Takes::value, Of::both, InScript::own_job},
    {"propagate", 0, Takes::attached_value, Of::both, InScript::own_job},
    {"qos", 'q', Takes::value, Of::both, InScript::own_job},
    {"quiet", 'Q', Takes::nothing, Of::both, InScript::no_effect},
    {"reboot", 0, Takes::nothing, Of::both, InScript::own_job},
    {"requeue", 0, Takes::nothing, Of::sbatch, InScript::no_effect},
    {"reservation", 0, Takes::value, Of::both, InScript::own_job},
    {"segment", 0, Takes::value, Of::both, InScript::own_job, true},
    {"signal", 0, Takes::value, Of::both, InScript::read},
    {"sockets-per-node", 0, Takes::value, Of::both, InScript::own_job},
    {"spread-job", 0, Takes::nothing, Of::both, InScript::own_job},
    {"spread-segments", 0, Takes::nothing, Of::both, InScript::own_job, true},
    {"stepmgr", 0, Takes::nothing, Of::sbatch, InScript::own_job, true},
    {"switches", 0, Takes::value, Of::both, InScript::own_job},
    {"tasks-per-node", 0, Takes::value, Of::both, InScript::read},
    {"test-only", 0, Takes::nothing, Of::both, InScript::refused},
    {"thread-spec", 0, Takes::value, Of::both, InScript::own_job},
    {"threads-per-core", 0, Takes::value, Of::both, InScript::own_job},
    {"time", 't', Takes::value, Of::both, InScript::read},
    {"time-min", 0, Takes::value, Of::both, InScript::no_effect},
    {"tmp", 0, Takes::value, Of::both, InScript::own_job},
    {"tres-bind", 0, Takes::value, Of::both, InScript::own_job, true},
    {"tres-per-task", 0, Takes::value, Of::both, InScript::read, true},
    {"uid", 0, Takes::value, Of::both, InScript::refused},
    {"usage", 0, Takes::nothing, Of::both, InScript::refused},
    {"use-min-nodes", 0, Takes::nothing, Of::both, InScript::no_effect},
    {"verbose", 'v', Takes::nothing, Of::both, InScript::no_effect},
    {"version", 'V', Takes::nothing, Of::both, InScript::refused},
    {"wait", 'W', Takes::nothing, Of::sbatch, InScript::no_effect},
    {"wait-all-nodes", 0, Takes::value, Of::sbatch, InScript::no_effect},
    {"wckey", 0, Takes::value, Of::both, InScript::own_job},
    {"wrap", 0, Takes::value, Of::sbatch, InScript::refused},
    {"accel-bind", 0, Takes::value, Of::srun},
    {"bcast", 0, Takes::attached_value, Of::srun},
    {"bcast-exclude", 0, Takes::value, Of::srun},
    {"compress", 0, Takes::attached_value, Of::srun},
    {"cpu-bind", 0, Takes::value, Of::srun},
    {"cpu_bind", 0, Takes::value, Of::srun},
    {"debugger-test", 0, Takes::nothing, Of::srun},
    {"disable-status", 'X', Takes::nothing, Of::srun},
    {"epilog", 0, Takes::value, Of::srun},
    {"exact", 0, Takes::nothing, Of::srun},
    {"het-group", 0, Takes::value, Of::srun},
    {"immediate", 'I', Takes::attached_value, Of::srun},
    {"interactive", 0, Takes::nothing, Of::srun},
    {"jobid", 0, Takes::value, Of::srun},
    {"kill-on-bad-exit", 'K', Takes::attached_value, Of::srun},
    {"label", 'l', Takes::nothing, Of::srun},
    {"mpi", 0, Takes::value, Of::srun},
    {"msg-timeout", 0, Takes::value, Of::srun},
    {"multi-prog", 0, Takes::nothing, Of::srun},
    {"no-allocate", 'Z', Takes::nothing, Of::srun},
    {"overlap", 0, Takes::attached_value, Of::srun},
    {"pack-group", 0, Takes::value, Of::srun},
    {"preserve-env", 'E', Takes::nothing, Of::srun},
    {"prolog", 0, Takes::value, Of::srun},
    {"pty", 0, Takes::attached_value, Of::srun},
    {"quit-on-interrupt", 0, Takes::nothing, Of::srun},
    {"relative", 'r', Takes::value, Of::srun},
    {"resv-ports", 0, Takes::attached_value, Of::srun},
    {"send-libs", 0, Takes::attached_value, Of::srun},
    {"slurmd-debug", 0, Takes::value, Of::srun},
    {"task-epilog", 0, Takes::value, Of::srun},
    {"task-prolog", 0, Takes::value, Of::srun},
    {"threads", 'T', Takes::value, Of::srun},
    {"unbuffered", 'u', Takes::nothing, Of::srun},
    {"wait", 'W', Takes::value, Of::srun},
    {"whole", 0, Takes::nothing, Of::srun},
    {"x11", 0, Takes::attached_value, Of::srun},
};

/// Finds one of sbatch's options by its full name. Gives null if there is none.
inline const KnownOption* find_option(std::string_view name) {
  for (const KnownOption& option : kKnownOptions) {
    if (option.name == name && option.of != Of::srun) return &option;
  }
  return nullptr;
}

}  // namespace weft::sbatch
