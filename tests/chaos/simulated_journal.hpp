#pragma once

#include "runtime/journal/framing.hpp"
#include "runtime/journal/journal.hpp"
#include "tests/chaos/referee.hpp"

namespace weft::test {

/// The coordinator ends here.
struct Crash : std::exception {};

/// A disk that may fail in mid-write, and that loses what was not synced when the power goes.
class SimulatedJournal : public journal::Medium {
 public:
  SimulatedJournal(World& world, Referee& referee) : world_(&world), referee_(&referee) {}

  void append(std::string_view bytes) override;
  void sync() override { synced_ = bytes_.size(); }
  void cut_power();
  /// As the next coordinator does.
  RunStatus open();
  RunStatus read() const;

 private:
  World* world_;
  Referee* referee_;
  std::string bytes_{journal::kHeader};
  std::size_t synced_ = 0;
};

}  // namespace weft::test
