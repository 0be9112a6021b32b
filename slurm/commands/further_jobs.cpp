#include "slurm/commands/further_jobs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::slurm {

os::Arguments flags_of_further_job(const std::string& name, const os::Path& log,
                                   const sbatch::CommandLine& of_workflow) {
  os::Arguments all{"--job-name=" + name, "--no-requeue", "--export=ALL", "--open-mode=append", "--output="};
  for (const char letter : log.native()) all.back().append(letter == '%' ? 2 : 1, letter);
  for (const char* shared : {"account", "exclude", "nice", "qos", "reservation", "wckey"}) {
    if (const auto value = of_workflow.find(shared))
      all.push_back(fmt::format("--{}{}{}", shared, value->empty() ? "" : "=", *value));
  }
  return all;
}

std::string constraint_with(const Constraint& own, const sbatch::CommandLine& of_workflow) {
  const std::string features = to_text(Constraint{own.features, own.any_will_do});
  const std::string others = of_workflow.find("constraint").value_or("");
  return features.empty() || others.empty() ? features + others : fmt::format("({})&({})", features, others);
}

std::string wrap_flag(const os::Arguments& command) {
  std::string flag = "--wrap=exec";
  for (const std::string& word : command) flag += " " + shell_quote(word);
  return flag;
}

os::Captured run_sbatch_with(os::Arguments flags, const std::vector<std::string>& variables) {
  std::vector<std::string> environment = environment_outside_job();
  environment.insert(environment.end(), variables.begin(), variables.end());
  flags.insert(flags.begin(), "sbatch");
  return os::capture(flags, {.environment = &environment});
}

bool is_refusal_for_now(std::string_view errors) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"MaxSubmit", "GrpSubmit", "temporarily", "Unable to contact",
                                              "timed out"},
      [&](std::string_view words) { return errors.find(words) != std::string_view::npos; });
}

Submitted submit_job(const os::Arguments& flags) {
  os::Arguments parsable = flags;
  parsable.emplace_back("--parsable");
  const os::Captured answer = run_sbatch_with(std::move(parsable));
  if (answer.code == 0)
    return {.job_id = answer.output.substr(0, answer.output.find_first_not_of("0123456789"))};
  return {.refusal = fmt::to_string(fmt::join(split(answer.errors, '\n'), "; ")),
          .is_for_now = is_refusal_for_now(answer.errors)};
}

void cancel_jobs(const std::vector<std::string>& job_ids) {
  if (job_ids.empty()) return;
  os::Arguments command{"scancel", "--quiet"};
  command.insert(command.end(), job_ids.begin(), job_ids.end());
  os::capture(command);
}

os::Path log_of_job(const std::string& job_id) {
  std::string log =
      os::capture({"squeue", "--all", "--noheader", "--jobs=" + job_id, "--Format=STDOUT:"}).output;
  if (log.ends_with('\n')) log.pop_back();
  for (std::size_t sign = 0; (sign = log.find("%%", sign)) != std::string::npos;) log.erase(sign++, 1);
  return log;
}

}  // namespace weft::slurm
