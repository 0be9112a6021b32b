#pragma once

#include <string>

#include "app/planning/objectives.hpp"
#include "cli/flags/flags.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft::cli {

// Each throws an InputError that names the flag.
double parse_flag_number(const std::string& flag, std::string_view text, double least, double most);
/// Also if it is empty.
bool is_on(const std::string& flag, const std::string& text);
/// `replan` is the value of --replan, or empty.
Policy policy_from(const std::string& algorithm, const std::string& replan);

/// The flags that shape a plan, as typed; empty where not given.
struct SearchFlags : ObjectiveFlags {
  std::string search_time;
  std::string evaluations;
  std::string seed;
  std::string history;

  /// Throws an InputError for a bad value.
  PlanOptions options_for(const std::string& algorithm) const;
  bool uses_history() const;
};

/// What `weft plan`, `weft compare` and `weft simulate` share.
struct PlanFlags : SearchFlags {
  std::string model_name = "real";

  void declare(Flags& flags);
  CostModel model() const;
  /// Rented machines share no file system, so with clouds every file travels.
  CostModel model_on(const Platform& platform) const {
    return platform.has_clouds() ? CostModel::classic : model();
  }
  /// With what earlier runs measured, unless the flags say otherwise.
  Workflow load_workflow(const std::string& path) const;
};

}  // namespace weft::cli
