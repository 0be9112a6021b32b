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

constexpr std::array kFields{field("dag-algorithm", &RunFlags::algorithm),
                             field("dag-search-time", &RunFlags::search_time),
                             field("dag-evaluations", &RunFlags::evaluations),
                             field("dag-seed", &RunFlags::seed),
                             field("dag-platform", &RunFlags::platform),
                             field("dag-run-dir", &RunFlags::run_dir),
                             field("dag-local-dir", &RunFlags::local_dir),
                             field("dag-log-level", &RunFlags::log_level),
                             field("dag-deadline", &RunFlags::deadline),
                             field("dag-max-cost", &RunFlags::max_cost),
                             field("dag-min-reliability", &RunFlags::min_reliability),
                             field("dag-plan", &RunFlags::plan),
                             field("dag-replan", &RunFlags::replan),
                             field("dag-history", &RunFlags::history),
                             field("dag-replay-scale", &RunFlags::replay_scale),
                             field("dag-node-timeout", &RunFlags::node_timeout),
                             field("dag-mode", &RunFlags::mode),
                             field("dag-max-jobs", &RunFlags::max_jobs),
                             field("dag-give-back", &RunFlags::give_back)};
constexpr std::array kSwitches{field("dag-replay", &RunFlags::replay), field("dag-resume", &RunFlags::resume),
                               field("dag-no-resume", &RunFlags::no_resume)};

Seconds parse_node_timeout(const std::string& text) {
  const Seconds timeout = parse_flag_duration("--node-timeout", text);
  if (timeout >= std::chrono::seconds(1) && timeout <= std::chrono::hours(24)) return timeout;
  throw InputError("--node-timeout: '" + text + "' is not a time from 1s to 24h");
}

}  // namespace

void RunFlags::declare(Flags& flags) {
  for (const auto& entry : kFields) {
    flags.option(entry.flag(), std::string(entry.option.value_name), this->*entry.member,
                 std::string(entry.option.help));
  }
  for (const auto& entry : kSwitches)
    flags.flag(entry.flag(), this->*entry.member, std::string(entry.option.help));
  refuse_empty_objectives(flags);
}

void RunFlags::take_from(const sbatch::CommandLine& line) {
  for (const std::string name : kObjectiveFlags) {
    if (line.find("dag-" + name) == "") throw InputError("--dag-" + name + ": its value is empty");
  }
  for (const auto& entry : kFields)
    this->*entry.member = line.find(entry.option.name).value_or(this->*entry.member);
  for (const auto& entry : kSwitches) this->*entry.member = line.find(entry.option.name).has_value();
}

app::RunConfig RunFlags::config() const {
  constexpr double kUsualReplayScale = 0.01;
  app::RunConfig config{
      .saved_plan_file = plan, .platform_file = platform, .run_dir = run_dir, .local_dir = local_dir};
  if (!mode.empty()) config.mode = parse_choice<app::RunMode>("mode", mode, {"allocation", "jobs"});
  if (resume && no_resume) throw InputError("--resume and --no-resume exclude each other");
  if (resume || no_resume) config.resume = resume ? app::Resume::yes : app::Resume::no;
  if (!max_jobs.empty())
    config.max_jobs = static_cast<std::size_t>(parse_flag_number("--max-jobs", max_jobs, 1, 100'000));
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
}

void declare_local_agents(Flags& flags, app::LocalAgents& local) {
  flags.count("--agents", app::LocalAgents::kMost, local.agents,
              "Start this many agents on this machine, even inside a Slurm job");
  flags.count("--cores", limits::kCores, local.cores_each,
              "Give each of them this many cores, oversubscribed if need be");
}

}  // namespace weft::cli
