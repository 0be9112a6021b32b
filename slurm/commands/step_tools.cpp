#include "slurm/commands/step_tools.hpp"

#include <fmt/format.h>

#include "base/os/host.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/tool_texts.hpp"
#include "slurm/syntax/known_options.hpp"

namespace weft::slurm {
namespace {

/// Tells the scripts what the job has, and how Slurm enforces it here.
void write_facts(const os::Path& folder, const JobGrant& grant) {
  std::string nodes;
  for (const auto& [name, share] : grant.shares)
    nodes += fmt::format("{} {} {}\n", name, share.cpus, share.gpus);
  os::replace_file(folder / "nodes", nodes);
  os::replace_file(folder / "gpu-flags", fmt::format("{}\n{}\n", fmt::join(grant.gpu_flags(true), " "),
                                                     fmt::join(grant.gpu_flags(false), " ")));

  const std::string plugins = setting("TaskPlugin");
  const bool has_affinity = plugins.find("affinity") != std::string::npos;
  const bool has_cgroup = plugins.find("cgroup") != std::string::npos;
  // Without one of these plugins, srun warns of any flag about binding.
  if (has_affinity || has_cgroup) os::replace_file(folder / "confines-cores", "");
  if (has_affinity) os::replace_file(folder / "binds-ranks", "");
  if (has_cgroup && setting("ConstrainDevices") == "yes") os::replace_file(folder / "confines-gpus", "");
}

/// Gives srun's options for the wrapper, one to a line: the name, the letter or `-`, and whether it takes the
/// next word.
std::string srun_option_table() {
  std::string table;
  for (const bool is_recent : {false, true}) {
    for (const sbatch::KnownOption& option : sbatch::kKnownOptions) {
      if (option.of == sbatch::Of::sbatch || option.is_recent != is_recent) continue;
      table += fmt::format("{} {} {}\n", option.name, option.letter == 0 ? '-' : option.letter,
                           option.takes == sbatch::Takes::value);
    }
  }
  return table;
}

}  // namespace

os::Path write_step_tools(const os::Path& folder, const JobGrant& grant) {
  namespace fs = std::filesystem;
  os::remove_tree(folder);
  fs::create_directories(folder / "bin");
  write_facts(folder, grant);
  os::replace_file(folder / "srun-options", kSrunOptionsTool);
  os::replace_file(folder / "known-options", srun_option_table());
  const os::Path real = os::find_program("srun", os::variable("PATH").value_or("")).value_or("/usr/bin/srun");
  const std::string call = fmt::format("#!/bin/sh\nexec {} \"$@\"\n", shell_quote(real.native()));
  for (const auto& [name, text] : {std::pair("bin/srun", +kSrunTool),
                                   {"task-prolog", kTaskPrologTool},
                                   {"srun", call.c_str()},
                                   {"with-job-id", kWithJobIdTool}}) {
    os::replace_file(folder / name, text);
    fs::permissions(folder / name, fs::perms::owner_exec, fs::perm_options::add);
  }
  for (const char* name : {"sacct", "sbatch", "scancel", "scontrol", "squeue", "sstat"})
    fs::create_symlink("../with-job-id", folder / "bin" / name);
  return folder / "bin";
}

os::Path write_tools_without_job(const os::Path& folder) {
  namespace fs = std::filesystem;
  if (!os::find_program("srun", os::variable("PATH").value_or(""))) return {};
  os::remove_tree(folder);
  fs::create_directories(folder / "bin");
  os::replace_file(folder / "without-job", kWithoutJobTool);
  fs::permissions(folder / "without-job", fs::perms::owner_exec, fs::perm_options::add);
  for (const char* name : {"salloc", "sbatch", "srun"})
    fs::create_symlink("../without-job", folder / "bin" / name);
  return folder / "bin";
}

}  // namespace weft::slurm
