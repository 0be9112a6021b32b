#include "runtime/command/job_variables.hpp"

#include <algorithm>
#include <array>

#include "base/word_list.hpp"

namespace weft {

bool differs_between_jobs(const std::string& name, const VariableLookup& lookup) {
  constexpr std::array kPrefixes{"SLURM", "SBATCH_", "SRUN_", "WEFT_", "PMI", "SSH_",
                                 "XDG_",  "BASH",    "DBUS_", "TMUX",  "__"};
  constexpr std::string_view kNames =
      " TMPDIR TMP TEMP HOSTNAME HOST PWD OLDPWD SHLVL _ RANDOM SRANDOM SECONDS EPOCHSECONDS EPOCHREALTIME "
      "PPID "
      "LINENO PIPESTATUS DISPLAY TERM COLUMNS LINES STY KRB5CCNAME ENVIRONMENT CUDA_VISIBLE_DEVICES "
      "ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK ";
  if (name == "WEFT_TASK") return false;
  if (is_one_of(name, kNames) ||
      std::ranges::any_of(kPrefixes, [&](const char* prefix) { return name.starts_with(prefix); }))
    return true;
  // A site's prolog often puts the job id in the path of a scratch folder.
  const std::string value = lookup(name).value_or("");
  const std::string job_id = value.starts_with('/') ? lookup("SLURM_JOB_ID").value_or("") : "";
  const std::size_t at = job_id.empty() ? std::string::npos : value.rfind(job_id);
  return at != std::string::npos && std::string_view("/._-").find(value[at - 1]) != std::string_view::npos &&
         value.find_first_of("0123456789", at + job_id.size()) != at + job_id.size();
}

}  // namespace weft
