#include "weft/chaos/simulated_journal.hpp"

#include "weft/journal/replay.hpp"

namespace weft::test {

void SimulatedJournal::append(std::string_view bytes) {
  if (bytes.empty()) return;
  const bool fails = world_->strikes("journal's disk full", 0.003);
  if (fails) bytes = bytes.substr(0, world_->random.below(bytes.size()));
  const std::string file = std::string(journal::kHeader).append(bytes);
  const std::size_t start = bytes_.size();
  bytes_ += bytes;
  journal::read_frames(file, [&](std::string_view encoded) {
    journal::Record record;
    record.ParseFromArray(encoded.data(), static_cast<int>(encoded.size()));
    referee_->on_record(record,
                        start + (encoded.end() - std::string_view(file).begin()) - journal::kHeader.size());
  });
  if (fails) throw Crash();
  if (world_->random.below(20) == 0) sync();
}

void SimulatedJournal::cut_power() {
  world_->has_lost_records = true;
  const std::size_t size = bytes_.size();
  bytes_.resize(synced_ + world_->random.below(size - synced_ + 1));
  if (world_->random.below(2) == 0) bytes_.resize(size);
}

RunStatus SimulatedJournal::open() {
  auto [status, whole] = journal::replay(bytes_);
  bytes_ = whole == 0 ? journal::kHeader : bytes_.substr(0, whole);
  sync();
  referee_->on_takeover(whole);
  return std::move(status);
}

RunStatus SimulatedJournal::read() const { return journal::replay(bytes_).status; }

}  // namespace weft::test
