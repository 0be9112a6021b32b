#pragma once

#include <vector>

#include "runtime/journal/journal.hpp"
#include "runtime/record/record.hpp"
#include "tests/chaos/world.hpp"

namespace weft::test {

/// The files of the record of results, on a disk that loses what was not synced when the power goes.
class SimulatedRecord : public journal::Medium {
 public:
  explicit SimulatedRecord(World& world) : world_(&world) {}

  Record read() const;
  /// Writes what the record still holds and starts a new file. Sometimes it compacts the old files first.
  void open(Record& record);
  void append(std::string_view bytes) override;
  void sync() override { synced_ = appends_.size(); }
  void cut_power();

 private:
  World* world_;
  std::vector<Record::File> files_;
  /// The length of the last file before each append.
  std::vector<std::size_t> appends_;
  std::size_t synced_ = 0;
  int files_made_ = 0;
};

}  // namespace weft::test
