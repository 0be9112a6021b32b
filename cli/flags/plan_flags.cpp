#include "cli/flags/plan_flags.hpp"

#include "cli/flags/flag_values.hpp"

namespace weft::cli {

void PlanFlags::declare(Flags& flags) {
  parameters.declare(flags);
  flags.option("--model", "NAME", model, "real (the default), or classic as in the papers");
  flags.option("--search-time", "TIME", search_time, "How long auto may take; if left out, a second at most");
  flags.option("--evaluations", "N", evaluations,
               "Stop auto after N evaluations instead, for the same plan every time");
  flags.option("--seed", "N", seed, "For auto's search, and for any noise; 1 if left out");
  flags.option("--history", "on|off", history, "With off, earlier runs' times are not used");
}

app::PlanConfig PlanFlags::config() const {
  return {.search = search_options(),
          .objectives = objective_changes().applied_to({}),
          .platform_file = platform,
          .model = index_of_choice("model", model, {"real", "classic"}) == 0 ? CostModel::real
                                                                             : CostModel::classic,
          .uses_history = parse_on_off("--history", history),
          .parameters = parameters.values()};
}

}  // namespace weft::cli
