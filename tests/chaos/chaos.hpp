#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace weft::test {

/// How often each kind of fault and each kind of recovery happened.
using Tally = std::map<std::string, long>;

/// Runs a random workflow with the real coordinator, engine, delivery, journal and resume, on a simulated
/// clock, network and disk, under faults that then stop. Returns the invariant that was violated, or an
/// empty string.
std::string run_under_faults(std::uint64_t seed, Tally& tally);

}  // namespace weft::test
