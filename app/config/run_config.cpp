#include "app/config/run_config.hpp"

#include <algorithm>
#include <array>

#include "base/os/logging.hpp"
#include "base/suggest.hpp"
#include "slurm/syntax/protocol.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::cli {
namespace {

template <class Value>
struct Field {
  sbatch::DagOption option;
  Value RunOptions::* member;

  std::string flag() const { return "--" + std::string(option.name.substr(std::string_view("dag-").size())); }
  bool is_path() const { return option.value_name == "FILE" || option.value_name == "DIR"; }
};

template <class Value, class Options>
consteval Field<Value> field(std::string_view name, Value Options::* member) {
  return {*std::ranges::find(sbatch::kDagOptions, name, &sbatch::DagOption::name), member};
}

constexpr std::array kFields{field("dag-algorithm", &RunOptions::algorithm),
                             field("dag-search-time", &RunOptions::search_time),
                             field("dag-evaluations", &RunOptions::evaluations),
                             field("dag-seed", &RunOptions::seed),
                             field("dag-platform", &RunOptions::platform),
                             field("dag-run-dir", &RunOptions::run_dir),
                             field("dag-local-dir", &RunOptions::local_dir),
                             field("dag-log-level", &RunOptions::log_level),
                             field("dag-deadline", &RunOptions::deadline),
                             field("dag-max-cost", &RunOptions::max_cost),
                             field("dag-min-reliability", &RunOptions::min_reliability),
                             field("dag-plan", &RunOptions::plan),
                             field("dag-replan", &RunOptions::replan),
                             field("dag-history", &RunOptions::history),
                             field("dag-replay-scale", &RunOptions::replay_scale),
                             field("dag-node-timeout", &RunOptions::node_timeout),
                             field("dag-mode", &RunOptions::mode),
                             field("dag-max-jobs", &RunOptions::max_jobs),
                             field("dag-give-back", &RunOptions::give_back)};
constexpr std::array kSwitches{field("dag-replay", &RunOptions::replay),
                               field("dag-resume", &RunOptions::resume),
                               field("dag-no-resume", &RunOptions::no_resume)};

}  // namespace

void RunOptions::declare(Flags& flags) {
  for (const auto& entry : kFields) {
    flags.option(entry.flag(), std::string(entry.option.value_name), this->*entry.member,
                 std::string(entry.option.help));
  }
  for (const auto& entry : kSwitches)
    flags.flag(entry.flag(), this->*entry.member, std::string(entry.option.help));
  refuse_empty_objectives(flags);
}

void RunOptions::take_from(const sbatch::CommandLine& line) {
  for (const std::string name : kObjectiveFlags) {
    if (line.find("dag-" + name) == "") throw InputError("--dag-" + name + ": its value is empty");
  }
  for (const auto& entry : kFields)
    this->*entry.member = line.find(entry.option.name).value_or(this->*entry.member);
  for (const auto& entry : kSwitches) this->*entry.member = line.find(entry.option.name).has_value();
}

PlanOptions RunOptions::planning() const {
  PlanOptions options = options_for(algorithm);
  if (!plan.empty()) options.saved = std::make_shared<SavedPlan>(read_plan(plan));
  return options;
}

BillingMode RunOptions::billing_mode() const {
  if (tasks_are_jobs()) return BillingMode::by_task;
  return gives_back() && policy() != Policy::fifo ? BillingMode::until_spare : BillingMode::whole_run;
}

wire::Timing RunOptions::timing() const try {
  const wire::Timing timing =
      node_timeout.empty() ? wire::Timing{} : wire::Timing{parse_duration(node_timeout)};
  if (timing.node_timeout < std::chrono::seconds(1) || timing.node_timeout > std::chrono::hours(24))
    throw InputError("'" + node_timeout + "' is not a time from 1s to 24h");
  return timing;
} catch (const InputError& mistake) {
  throw InputError(std::string("--node-timeout: ") + mistake.what());
}

std::optional<double> RunOptions::scale_of_replay() const {
  constexpr double kUsualScale = 0.01;
  if (replay_scale.empty()) return replay ? std::optional(kUsualScale) : std::nullopt;
  return parse_flag_number("--replay-scale", replay_scale, 1e-9, 1000);
}

std::size_t RunOptions::most_jobs() const {
  constexpr std::size_t kUsual = 50;
  return max_jobs.empty() ? kUsual
                          : static_cast<std::size_t>(parse_flag_number("--max-jobs", max_jobs, 1, 100'000));
}

void RunOptions::validate() const {
  if (!mode.empty() && mode != "allocation" && !tasks_are_jobs())
    throw InputError("unknown mode '" + mode + "'" + suggestion_or_choices(mode, {"allocation", "jobs"}));
  if (resume && no_resume) throw InputError("--resume and --no-resume exclude each other");
  most_jobs();
  gives_back();
  objectives();
  planning();
  policy();
  timing();
  uses_history();
  scale_of_replay();
  const std::vector<std::string_view> levels = os::log_level_names();
  if (std::ranges::count(levels, log_level) == 0) {
    throw InputError("unknown log level '" + log_level + "'" + suggestion_or_choices(log_level, levels));
  }
}

os::Arguments RunOptions::as_flags() const {
  os::Arguments words;
  for (const auto& entry : kSwitches) {
    if (this->*entry.member) words.push_back(entry.flag());
  }
  for (const auto& entry : kFields) {
    const std::string& value = this->*entry.member;
    if (value.empty()) continue;
    words.push_back(entry.flag());
    words.push_back(entry.is_path() ? std::filesystem::absolute(value).native() : value);
  }
  return words;
}

}  // namespace weft::cli
