#include "tests/chaos/simulated_record.hpp"

namespace weft::test {

Record SimulatedRecord::read() const {
  return Record(files_, static_cast<std::uint64_t>(world_->now.count() * 1e6));
}

void SimulatedRecord::open(Record& record) {
  if (record.has_unwritten())
    files_.push_back({std::to_string(++files_made_), record.start_file("", 0) + record.take_unwritten()});
  if (record.open_attempts().empty() && world_->random.below(3) == 0)
    files_ = {{std::to_string(++files_made_), record.compacted([](const std::string&) { return true; })}};
  files_.push_back({std::to_string(++files_made_), record.start_file("run", 0)});
  appends_.clear();
  synced_ = 0;
}

void SimulatedRecord::append(std::string_view bytes) {
  appends_.push_back(files_.back().bytes.size());
  files_.back().bytes += bytes;
  ++world_->record_writes;
  if (world_->random.below(20) == 0) sync();
}

void SimulatedRecord::cut_power() {
  const std::size_t kept = synced_ + world_->random.below(appends_.size() - synced_ + 1);
  if (kept == appends_.size()) return;
  files_.back().bytes.resize(appends_[kept]);
  world_->record_writes -= appends_.size() - kept;
  world_->has_lost_records = true;
  appends_.resize(kept);
}

}  // namespace weft::test
