#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

/// A length of time, or a moment counted from the start of a run.
using Seconds = std::chrono::duration<double>;

// On plain doubles these take one instruction each, whereas std::max and std::min of durations branch.
inline Seconds later(Seconds a, Seconds b) { return Seconds(std::max(a.count(), b.count())); }
inline Seconds sooner(Seconds a, Seconds b) { return Seconds(std::min(a.count(), b.count())); }

/// The rate of a node of speed 1, for the formats that count floating-point operations.
inline constexpr double kFlopsAtSpeedOne = 1e9;

struct Bytes {
  std::int64_t count = 0;

  static constexpr Bytes mebibytes(std::int64_t amount) { return {amount * 1024 * 1024}; }
  auto operator<=>(const Bytes&) const = default;
};

struct Bandwidth {
  double bytes_per_second = 0;

  auto operator<=>(const Bandwidth&) const = default;
};

// Each parser throws an InputError that names the text and the way to write it.

/// Reads `1.5s`, `250ms`, `1h30m`, `01:30:00` or `2-00:00:00`. A bare number is ambiguous and refused.
Seconds parse_duration(std::string_view text);
/// Reads a duration, where a bare number means seconds.
Seconds parse_estimate(std::string_view text);
/// A bare number means bytes. `MB` is decimal, whereas `MiB` and Slurm's `M` are binary.
Bytes parse_size(std::string_view text);
/// Reads a size, where a bare number means MiB as in Slurm.
Bytes parse_memory(std::string_view text);
/// Reads a rate such as `125MB/s` or `10Gbit/s`.
Bandwidth parse_bandwidth(std::string_view text);
/// Reads a finite number that is not negative.
double parse_number(std::string_view text);
int parse_count(std::string_view text, int least, int most);

// These write for people to read. The parsers accept what they write.
std::string to_text(Seconds time);
std::string to_text(Bytes size);
std::string to_text(Bandwidth rate);

/// Gives a text such as "1 task" or "2 tasks".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace weft
