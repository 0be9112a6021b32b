// The one parser of a number with a unit. Each notation (weft's, Slurm's, SimGrid's) is a table for it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace weft {

struct Unit {
  std::string_view name;
  double factor;
};

/// The ways in which one kind of quantity may be written.
struct UnitTable {
  std::span<const Unit> units;
  /// Any of these may come before any unit.
  std::span<const Unit> prefixes;
  /// The factor of a number that has no unit. Without it, such a number is refused.
  std::optional<double> bare;

  std::optional<double> factor_of(std::string_view suffix) const;
};

/// The first field of a time that is written with colons.
enum class ClockField : bool { minutes, hours };

// These return nothing for text that they cannot read, so that each caller can word its own message. A number
// is finite and has no sign, and it may have spaces around it.

/// Removes a number from the front of `text`.
std::optional<double> take_number(std::string_view& text);
/// Removes a number and its unit from the front of `text`.
std::optional<double> take_quantity(std::string_view& text, const UnitTable& table);

std::optional<double> to_number(std::string_view text);
std::optional<double> to_quantity(std::string_view text, const UnitTable& table);
/// Adds up a time such as `2-01:30:00`, which the caller has split. Each field's unit is a sixtieth of the
/// last.
std::optional<double> to_clock_seconds(std::string_view days, std::span<const std::string> fields,
                                       ClockField first);

inline constexpr double kSecondsPerMinute = 60;
inline constexpr double kSecondsPerHour = 3600;
inline constexpr double kSecondsPerDay = 86400;

}  // namespace weft
