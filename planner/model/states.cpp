#include "weft/model/states.hpp"

#include <array>
#include <limits>

namespace weft {
namespace {

enum class Kind : std::uint8_t { normal, interrupted, failure, final_failure };

struct OutcomeRow {
  /// Users see this name, in JSON too. It is empty for a number that is no outcome.
  std::string_view name;
  Kind kind = Kind::failure;
  bool completes_iteration = false;
};

// An outcome without a row does not compile, whatever the build's warning flags.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"
OutcomeRow row_of(Outcome outcome) {
  constexpr bool kCompletesIteration = true;
  // clang-format off
  switch (outcome) {
    case Outcome::success:           return {"success",         Kind::normal};
    case Outcome::exit_status:       return {"exit_status",     Kind::failure};
    case Outcome::signal:            return {"signal",          Kind::failure};
    case Outcome::timeout:           return {"timeout",         Kind::failure};
    case Outcome::missing_output:    return {"missing_output",  Kind::failure};
    case Outcome::could_not_start:   return {"could_not_start", Kind::failure};
    case Outcome::stopped:           return {"stopped",         Kind::interrupted};
    case Outcome::lost_node:         return {"lost_node",       Kind::interrupted};
    case Outcome::missing_input:     return {"missing_input",   Kind::failure};
    case Outcome::out_of_memory:     return {"out_of_memory",   Kind::failure};
    case Outcome::declined:          return {"declined",        Kind::normal};
    case Outcome::again:             return {"again",           Kind::normal, kCompletesIteration};
    case Outcome::out_of_iterations: return {"out_of_turns",    Kind::final_failure, kCompletesIteration};
    case Outcome::has_read:          return {"has_read",        Kind::normal};
    case Outcome::bad_workflow:      return {"bad_workflow",    Kind::failure};
    case Outcome::refused:           return {"refused",         Kind::final_failure};
    case Outcome::crowded_out:       return {"crowded_out",     Kind::interrupted};
  }
  // clang-format on
  return {};
}
#pragma GCC diagnostic pop

}  // namespace

std::optional<Outcome> outcome_numbered(std::uint32_t number) {
  if (number > std::numeric_limits<std::underlying_type_t<Outcome>>::max()) return std::nullopt;
  const auto outcome = static_cast<Outcome>(number);
  return row_of(outcome).name.empty() ? std::nullopt : std::optional(outcome);
}

bool is_normal_end(Outcome outcome) { return row_of(outcome).kind == Kind::normal; }

bool is_failure(Outcome outcome) {
  return row_of(outcome).kind == Kind::failure || is_final_failure(outcome);
}

bool is_final_failure(Outcome outcome) { return row_of(outcome).kind == Kind::final_failure; }

bool completes_iteration(Outcome outcome) { return row_of(outcome).completes_iteration; }

std::string_view to_text(Outcome outcome) { return row_of(outcome).name; }

std::string_view to_text(TaskState state) {
  constexpr std::array kNames{"pending", "running", "succeeded", "failed", "blocked", "cancelled", "skipped"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::string_view to_text(RunState state) {
  constexpr std::array kNames{"pending", "running", "succeeded", "failed", "cancelled", "interrupted"};
  return kNames.at(static_cast<std::size_t>(state));
}

}  // namespace weft
