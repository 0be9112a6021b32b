#include "weft/cli/run_options.hpp"

#include <algorithm>
#include <array>

#include "weft/model/input_error.hpp"
#include "weft/model/suggest.hpp"
#include "weft/os/logging.hpp"
#include "weft/sbatch/protocol.hpp"

namespace weft::cli {
namespace {

struct Field {
  sbatch::DagOption option;
  std::string RunOptions::* member;

  std::string flag() const { return "--" + std::string(option.name.substr(std::string_view("dag-").size())); }
  bool is_path() const { return option.value_name == "FILE" || option.value_name == "DIR"; }
};

consteval Field field(std::string_view name, std::string RunOptions::* member) {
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
                             field("dag-replan", &RunOptions::replan),
                             field("dag-history", &RunOptions::history),
                             field("dag-replay-scale", &RunOptions::replay_scale)};

}  // namespace

void RunOptions::declare(Flags& flags) {
  for (const Field& entry : kFields) {
    flags.option(entry.flag(), std::string(entry.option.value_name), this->*entry.member,
                 std::string(entry.option.help));
  }
  flags.flag("--replay", replay,
             "Run stand-ins for another tool's workflow, at a hundredth of its times and sizes");
}

void RunOptions::take_from(const sbatch::CommandLine& line) {
  for (const Field& entry : kFields)
    this->*entry.member = line.find(entry.option.name).value_or(this->*entry.member);
}

std::optional<double> RunOptions::scale_of_replay() const {
  constexpr double kUsualScale = 0.01;
  if (replay_scale.empty()) return replay ? std::optional(kUsualScale) : std::nullopt;
  return parse_flag_number("--replay-scale", replay_scale, 1e-9, 1000);
}

void RunOptions::validate() const {
  planning();
  policy();
  uses_history();
  scale_of_replay();
  const std::vector<std::string_view> levels = os::log_level_names();
  if (std::ranges::count(levels, log_level) == 0) {
    throw InputError("unknown log level '" + log_level + "'" + suggestion_or_choices(log_level, levels));
  }
}

os::Arguments RunOptions::as_flags() const {
  os::Arguments words;
  if (replay) words.emplace_back("--replay");
  for (const Field& entry : kFields) {
    const std::string& value = this->*entry.member;
    if (value.empty()) continue;
    words.push_back(entry.flag());
    words.push_back(entry.is_path() ? std::filesystem::absolute(value).native() : value);
  }
  return words;
}

}  // namespace weft::cli
