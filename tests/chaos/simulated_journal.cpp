#include "tests/chaos/simulated_journal.hpp"

#include "runtime/journal/replay.hpp"

namespace weft::test {
namespace {

void add_to_digest(std::string_view record, Tally& tally) {
  long& digest = tally["digest of all journals"];
  digest = static_cast<long>(
      (std::hash<std::string_view>()(record) + (31 * static_cast<std::size_t>(digest))) >> 1U);
}

}  // namespace

void SimulatedJournal::append(std::string_view bytes) {
  if (bytes.empty()) return;
  const bool fails = world_->injects("journal's disk full", 0.003);
  // The checker sees these records even if the write fails, as the record of results already has them.
  journal::read_frames(std::string(journal::kHeader).append(bytes), [&](std::string_view encoded) {
    journal::Record record;
    record.ParseFromArray(encoded.data(), static_cast<int>(encoded.size()));
    // The digest leaves out the `opened` record, which describes the process and not the run.
    if (!record.has_opened()) add_to_digest(encoded, *world_->tally);
    checker_->on_record(record, world_->record_writes);
  });
  bytes_ += fails ? bytes.substr(0, world_->random.below(bytes.size())) : bytes;
  if (fails) throw Crash();
  if (world_->random.below(20) == 0) sync();
}

void SimulatedJournal::cut_power() {
  const std::size_t size = bytes_.size();
  bytes_.resize(synced_ + world_->random.below(size - synced_ + 1));
  if (world_->random.below(2) == 0) bytes_.resize(size);
}

RunStatus SimulatedJournal::open() {
  auto [status, whole] = journal::replay(bytes_);
  bytes_ = whole == 0 ? journal::kHeader : bytes_.substr(0, whole);
  sync();
  return std::move(status);
}

RunStatus SimulatedJournal::read() const { return journal::replay(bytes_).status; }

}  // namespace weft::test
