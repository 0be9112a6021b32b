#include "runtime/journal/journal.hpp"

#include "runtime/journal/framing.hpp"
#include "runtime/journal/replay.hpp"

namespace weft::journal {

void Writer::add(const Record& record) {
  apply_record(record, status_);
  append_frame(unwritten_, record.SerializeAsString());
}

void Writer::commit() { medium_->append(std::exchange(unwritten_, {})); }

void Writer::commit_and_sync() {
  commit();
  medium_->sync();
}

void Writer::end(RunState state, const std::string& reason) {
  add(ended_record(status_, state, reason));
  commit_and_sync();
}

}  // namespace weft::journal
