#include "slurm/commands/step_tools.hpp"

#include <fmt/format.h>

#include "base/os/host.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/tool_texts.hpp"
#include "slurm/syntax/known_options.hpp"

namespace weft::slurm {

std::string srun_wrapper() {
  std::string names;
  std::string letters;
  for (const sbatch::KnownOption& option : sbatch::kKnownOptions) {
    if (!option.is_of_srun()) continue;
    if (option.takes != sbatch::Takes::value) {
      names.append(names.empty() ? "" : " ").append(option.name);
    } else if (option.letter != 0) {
      letters += option.letter;
    }
  }
  std::string script = kSrunTool;
  const auto fill_in = [&](std::string_view gap, const std::string& text) {
    script.replace(script.find(gap), gap.size(), text);
  };
  fill_in("{names_without_value}", names);
  fill_in("{letters_with_value}", letters);
  return script;
}

os::Path write_step_tools(const os::Path& folder, const Allocation& allocation) {
  namespace fs = std::filesystem;
  os::remove_tree(folder);
  fs::create_directories(folder / "bin");
  os::replace_file(folder / "nodes", fmt::format("{}\n", fmt::join(allocation.nodes, "\n")));
  // Without one of these plugins, srun warns of any flag about binding.
  const std::string plugins = setting("TaskPlugin");
  if (plugins.find("affinity") != std::string::npos || plugins.find("cgroup") != std::string::npos)
    os::replace_file(folder / "binds", "");
  const os::Path real = os::find_program("srun", os::variable("PATH").value_or("")).value_or("/usr/bin/srun");
  const std::string call = fmt::format("#!/bin/sh\nexec {} \"$@\"\n", shell_quote(real.native()));
  const std::string wrapper = srun_wrapper();
  for (const auto& [name, text] : {std::pair("bin/srun", wrapper.c_str()),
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
