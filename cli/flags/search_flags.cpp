#include "cli/flags/search_flags.hpp"

#include "cli/flags/flag_values.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

PlanOptions SearchFlags::search_options() const {
  require_known_algorithm(algorithm);
  if (!search_time.empty() && !evaluations.empty())
    throw InputError("give --search-time or --evaluations, not both");
  PlanOptions options{.algorithm = algorithm};
  if (!search_time.empty())
    options.search_time = search_time == "0" ? Seconds{0} : parse_flag_duration("--search-time", search_time);
  if (!evaluations.empty()) options.evaluations = parse_flag_whole("--evaluations", evaluations);
  if (!seed.empty()) options.seed = parse_flag_whole("--seed", seed);
  return options;
}

}  // namespace weft::cli
