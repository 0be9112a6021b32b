#include "cli/flags/run_flags.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "base/os/logging.hpp"
#include "cli/flags/flag_values.hpp"
#include "slurm/syntax/protocol.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {
namespace {

template <class Value>
struct Field {
  sbatch::DagOption option;
  Value RunFlags::* member;

  std::string flag() const { return "--" + std::string(option.name.substr(std::string_view("dag-").size())); }
};

template <class Value, class Options>
consteval Field<Value> field(std::string_view name, Value Options::* member) {
  return {*std::ranges::find(sbatch::kDagOptions, name, &sbatch::DagOption::name), member};
}

// The help lists the flags in this order, by how often they are needed.
constexpr std::array kDailySwitches{field("dag-resume", &RunFlags::resume),
                                    field("dag-no-resume", &RunFlags::no_resume),
                                    field("dag-dry-run", &RunFlags::dry_run)};
constexpr std::array kLists{field("dag-target", &RunFlags::targets), field("dag-force", &RunFlags::forced),
                            field("dag-only", &RunFlags::only)};
constexpr std::array kOccasionalFields{
    field("dag-run-dir", &RunFlags::run_dir),     field("dag-mode", &RunFlags::mode),
    field("dag-max-nodes", &RunFlags::max_nodes), field("dag-max-jobs", &RunFlags::max_jobs),
    field("dag-deadline", &RunFlags::deadline),   field("dag-max-cost", &RunFlags::max_cost),
    field("dag-platform", &RunFlags::platform),   field("dag-local-dir", &RunFlags::local_dir)};
constexpr std::array kRareFields{field("dag-algorithm", &RunFlags::algorithm),
                                 field("dag-search-time", &RunFlags::search_time),
                                 field("dag-evaluations", &RunFlags::evaluations),
                                 field("dag-seed", &RunFlags::seed),
                                 field("dag-min-reliability", &RunFlags::min_reliability),
                                 field("dag-plan", &RunFlags::plan),
                                 field("dag-replan", &RunFlags::replan),
                                 field("dag-history", &RunFlags::history),
                                 field("dag-give-back", &RunFlags::give_back),
                                 field("dag-node-timeout", &RunFlags::node_timeout),
                                 field("dag-log-level", &RunFlags::log_level),
                                 field("dag-replay-scale", &RunFlags::replay_scale)};
constexpr std::array kRareSwitches{field("dag-replay", &RunFlags::replay)};

constexpr const char* kOccasionalGroup = "Now and then";

void declare_one(Flags& flags, const Field<std::string>& entry, std::string& value) {
  flags.option(entry.flag(), std::string(entry.option.value_name), value, std::string(entry.option.help));
}
void declare_one(Flags& flags, const Field<std::vector<std::string>>& entry,
                 std::vector<std::string>& values) {
  flags.list(entry.flag(), std::string(entry.option.value_name), values, std::string(entry.option.help));
}
void declare_one(Flags& flags, const Field<bool>& entry, bool& value) {
  flags.flag((entry.option.name == "dag-dry-run" ? "-n," : "") + entry.flag(), value,
             std::string(entry.option.help));
}

void take(const sbatch::CommandLine& line, std::string_view name, std::string& value) {
  value = line.find(name).value_or(value);
}
void take(const sbatch::CommandLine& line, std::string_view name, bool& value) {
  value = line.find(name).has_value();
}
void take(const sbatch::CommandLine& line, std::string_view name, std::vector<std::string>& values) {
  for (const sbatch::CommandLine::Option& option : line.options) {
    if (option.name == name) values.push_back(option.value);
  }
}

Seconds parse_node_timeout(const std::string& text) {
  const Seconds timeout = parse_flag_duration("--node-timeout", text);
  if (timeout >= std::chrono::seconds(1) && timeout <= std::chrono::hours(24)) return timeout;
  throw InputError("--node-timeout: '" + text + "' is not a time from 1s to 24h");
}

/// Gives the flags in a message their --dag-* names. A quoted value stays as it was typed.
std::string with_sbatch_names(std::string message) {
  for (std::size_t at = message.find("--"); at != std::string::npos; at = message.find("--", at + 2)) {
    const std::size_t end = message.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at);
    const std::string name = "dag-" + message.substr(at + 2, end - at - 2);
    if ((at == 0 || message[at - 1] == ' ') &&
        std::ranges::count(sbatch::kDagOptions, name, &sbatch::DagOption::name) > 0)
      message.insert(at + 2, "dag-");
  }
  return message;
}

}  // namespace

void RunFlags::declare(Flags& flags) {
  const auto declare_all = [&](const auto& entries) {
    for (const auto& entry : entries) declare_one(flags, entry, this->*entry.member);
  };
  flags.group("Every day");
  declare_all(kDailySwitches);
  declare_all(kLists);
  parameters.declare(flags);
  flags.group(kOccasionalGroup);
  declare_all(kOccasionalFields);
  flags.group("Seldom");
  declare_all(kRareFields);
  declare_all(kRareSwitches);
  flags.group(kOccasionalGroup);
  refuse_empty_objectives(flags);
}

void RunFlags::take_from(const sbatch::CommandLine& line) {
  for (const std::string name : kObjectiveFlags) {
    if (line.find("dag-" + name) == "") throw InputError("--dag-" + name + ": its value is empty");
  }
  is_from_sbatch = true;
  const auto take_all = [&](const auto&... tables) {
    (std::ranges::for_each(tables,
                           [&](const auto& entry) { take(line, entry.option.name, this->*entry.member); }),
     ...);
  };
  take_all(kDailySwitches, kLists, kOccasionalFields, kRareFields, kRareSwitches);
  take(line, "dag-set", parameters.assignments);
  take(line, "dag-params", parameters.files);
}

app::RunConfig RunFlags::config() const try {
  constexpr double kUsualReplayScale = 0.01;
  app::RunConfig config{
      .saved_plan_file = plan, .platform_file = platform, .run_dir = run_dir, .local_dir = local_dir};
  if (!mode.empty())
    config.mode = parse_choice<app::RunMode>("mode", mode, {app::kModeNames.begin(), app::kModeNames.end()});
  if (resume && no_resume) throw InputError("--resume and --no-resume exclude each other");
  if (resume || no_resume) config.resume = resume ? app::Resume::yes : app::Resume::no;
  config.choices = {targets, forced, only};
  if (!only.empty() && (!targets.empty() || !forced.empty()))
    throw InputError("--only excludes --target and --force");
  if (no_resume && (!only.empty() || !forced.empty()))
    throw InputError("--no-resume excludes --force and --only");
  config.parameters = parameters.values();
  if (!max_jobs.empty())
    config.max_jobs = static_cast<std::size_t>(parse_flag_number("--max-jobs", max_jobs, 1, 100'000));
  if (!max_nodes.empty())
    config.max_nodes =
        static_cast<std::size_t>(parse_flag_number("--max-nodes", max_nodes, 1, limits::kNodes));
  config.gives_back = parse_on_off("--give-back", give_back);
  config.objectives = objective_changes();
  config.search = search_options();
  config.replans = parse_on_off("--replan", replan);
  if (!node_timeout.empty()) config.node_timeout = parse_node_timeout(node_timeout);
  config.uses_history = parse_on_off("--history", history);
  if (replay) config.replay_scale = kUsualReplayScale;
  if (!replay_scale.empty())
    config.replay_scale = parse_flag_number("--replay-scale", replay_scale, 1e-9, 1000);
  config.log_level = parse_choice<app::LogLevel>("log level", log_level, os::log_level_names());
  return config;
} catch (const InputError& mistake) {
  if (!is_from_sbatch || std::string_view(mistake.what()).find("--") == std::string_view::npos) throw;
  throw InputError(with_sbatch_names(mistake.what()));
}

void declare_local_agents(Flags& flags, app::LocalAgents& local) {
  flags.count("--agents", app::LocalAgents::kMost, local.agents,
              "Start this many agents on this machine, even inside a Slurm job");
  flags.count("--cores", limits::kCores, local.cores_each,
              "Give each of them this many cores, oversubscribed if need be");
}

}  // namespace weft::cli
