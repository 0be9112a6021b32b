#include "cli/flags/plan_flags.hpp"

#include <charconv>

#include <fmt/core.h>

#include "app/workflow/past_runs.hpp"
#include "base/suggest.hpp"
#include "cli/console/console.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {
namespace {

std::uint64_t parse_whole(const std::string& flag, std::string_view text) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && end == text.end()) return value;
  throw InputError(flag + ": '" + std::string(text) + "' is not a whole number from 0 up");
}

Seconds parse_search_time(const std::string& text) try {
  return text == "0" ? Seconds{0} : parse_duration(text);
} catch (const InputError& mistake) {
  throw InputError(std::string("--search-time: ") + mistake.what());
}

}  // namespace

bool is_on(const std::string& flag, const std::string& text) {
  if (text.empty() || text == "on" || text == "off") return text != "off";
  throw InputError(flag + ": '" + text + "' is neither on nor off");
}

double parse_flag_number(const std::string& flag, std::string_view text, double least, double most) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && end == text.end() && value >= least && value <= most) return value;
  throw InputError(fmt::format("{}: '{}' is not a number from {:g} to {:g}", flag, text, least, most));
}

Policy policy_from(const std::string& algorithm, const std::string& replan) {
  return is_on("--replan", replan) ? policy_for(algorithm) : Policy::fixed;
}

bool SearchFlags::uses_history() const { return is_on("--history", history); }

Workflow PlanFlags::load_workflow(const std::string& path) const {
  WorkflowFile file = WorkflowFile::read(path);
  const PastRuns past(file, uses_history() && model() == CostModel::real);
  past.teach(file.workflow);
  ExpectedWorkflow foreseen = past.expand_as_expected(std::move(file.workflow));
  for (const std::string& mistake : foreseen.mistakes) say("warning: " + mistake);
  return std::move(foreseen.workflow);
}

PlanOptions SearchFlags::options_for(const std::string& algorithm) const {
  require_known_algorithm(algorithm);
  if (!search_time.empty() && !evaluations.empty())
    throw InputError("give --search-time or --evaluations, not both");
  PlanOptions options{.algorithm = algorithm};
  if (!search_time.empty()) options.search_time = parse_search_time(search_time);
  if (!evaluations.empty()) options.evaluations = parse_whole("--evaluations", evaluations);
  if (!seed.empty()) options.seed = parse_whole("--seed", seed);
  return options;
}

void PlanFlags::declare(Flags& flags) {
  flags.option("--model", "NAME", model_name, "real (the default), or classic as in the papers");
  flags.option("--search-time", "TIME", search_time, "How long auto may take; if left out, a second at most");
  flags.option("--evaluations", "N", evaluations,
               "Stop auto after N evaluations instead, for the same plan every time");
  flags.option("--seed", "N", seed, "For auto's search, and for any noise; 1 if left out");
  flags.option("--history", "on|off", history, "With off, earlier runs' times are not used");
}

CostModel PlanFlags::model() const {
  if (model_name == "real") return CostModel::real;
  if (model_name == "classic") return CostModel::classic;
  throw InputError("unknown model '" + model_name + "'" +
                   suggestion_or_choices(model_name, {"real", "classic"}));
}

}  // namespace weft::cli
