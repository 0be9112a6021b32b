#include "weft/cli/plan_flags.hpp"

#include <charconv>

#include "weft/model/input_error.hpp"
#include "weft/model/suggest.hpp"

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
  flags.option("--seed", "N", seed, "For auto's search; 1 if left out");
}

CostModel PlanFlags::model() const {
  if (model_name == "real") return CostModel::real;
  if (model_name == "classic") return CostModel::classic;
  throw InputError("unknown model '" + model_name + "'" +
                   suggestion_or_choices(model_name, {"real", "classic"}));
}

}  // namespace weft::cli
