#include "app/config/weft_arguments.hpp"

#include <fmt/format.h>

namespace weft::app {
namespace {

/// fmt writes as many digits as it takes to read the same number back.
template <class Value>
std::string flag_value(const Value& value) {
  return fmt::format("{}", value);
}
std::string flag_value(Seconds time) { return fmt::format("{}s", time.count()); }
std::string flag_value(bool is_on) { return is_on ? "on" : "off"; }
std::string flag_value(const os::Path& path) { return std::filesystem::absolute(path); }
std::string flag_value(LogLevel level) { return name_of(level); }
std::string flag_value(RunMode mode) { return std::string(kModeNames.at(static_cast<std::size_t>(mode))); }

template <class Value>
std::string flag_value(const LimitChange<Value>& change) {
  return change.value ? flag_value(*change.value) : "none";
}

}  // namespace

os::Arguments to_flags(const RunConfig& config) {
  const RunConfig usual;
  const PlanOptions& search = config.search;
  os::Arguments words;
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, flag_value(value)});
  };
  const auto add_if_changed = [&](const char* flag, const auto& value, const auto& usual_value) {
    if (value != usual_value) add(flag, value);
  };

  if (config.resume != usual.resume) words.emplace_back(config.resumes() ? "--resume" : "--no-resume");
  for (const std::string& choice : config.choices.targets) words.push_back("--target=" + choice);
  for (const std::string& choice : config.choices.forced) words.push_back("--force=" + choice);
  for (const std::string& choice : config.choices.only) words.push_back("--only=" + choice);
  for (const auto& [name, value] : config.parameters)
    words.push_back(fmt::format("--set={}={}", name, value));
  add_if_changed("--algorithm", search.algorithm, usual.search.algorithm);
  if (search.search_time) add("--search-time", *search.search_time);
  if (search.evaluations) add("--evaluations", *search.evaluations);
  add_if_changed("--seed", search.seed, usual.search.seed);
  add_if_changed("--platform", config.platform_file, usual.platform_file);
  add_if_changed("--run-dir", config.run_dir, usual.run_dir);
  add_if_changed("--local-dir", config.local_dir, usual.local_dir);
  add_if_changed("--log-level", config.log_level, usual.log_level);
  add_if_changed("--deadline", config.objectives.deadline, usual.objectives.deadline);
  add_if_changed("--max-cost", config.objectives.max_cost, usual.objectives.max_cost);
  add_if_changed("--min-reliability", config.objectives.min_reliability, usual.objectives.min_reliability);
  add_if_changed("--plan", config.saved_plan_file, usual.saved_plan_file);
  add_if_changed("--replan", config.replans, usual.replans);
  add_if_changed("--history", config.uses_history, usual.uses_history);
  if (config.replay_scale) add("--replay-scale", *config.replay_scale);
  add_if_changed("--node-timeout", config.node_timeout, usual.node_timeout);
  add_if_changed("--mode", config.mode, usual.mode);
  add_if_changed("--max-jobs", config.max_jobs, usual.max_jobs);
  add_if_changed("--max-nodes", config.max_nodes, usual.max_nodes);
  add_if_changed("--give-back", config.gives_back, usual.gives_back);
  return words;
}

os::Arguments job_arguments(const std::string& subcommand, const SubmittedWorkflow& submitted) {
  os::Arguments words{submitted.config.weft_program, subcommand};
  std::ranges::copy(to_flags(submitted.config), std::back_inserter(words));
  words.insert(words.end(), {submitted.path, "--"});
  words.insert(words.end(), submitted.sbatch_flags.begin(), submitted.sbatch_flags.end());
  return words;
}

}  // namespace weft::app
