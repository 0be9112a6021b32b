#pragma once

#include "runtime/journal/framing.hpp"
#include "runtime/journal/journal.hpp"
#include "tests/chaos/invariant_checker.hpp"

namespace weft::test {

/// Thrown where the simulated coordinator dies.
struct Crash : std::exception {};

/// A disk that may fail in mid-write, and that loses what was not synced when the power goes.
class SimulatedJournal : public journal::Medium {
 public:
  SimulatedJournal(World& world, InvariantChecker& checker) : world_(&world), checker_(&checker) {}

  void append(std::string_view bytes) override;
  void sync() override { synced_ = bytes_.size(); }
  void cut_power();
  /// Drops a half-written last record and replays the rest, as a new coordinator does.
  RunStatus open();
  RunStatus read() const;

 private:
  World* world_;
  InvariantChecker* checker_;
  std::string bytes_{journal::kHeader};
  std::size_t synced_ = 0;
};

}  // namespace weft::test
