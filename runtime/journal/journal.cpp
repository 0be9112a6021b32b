#include "runtime/journal/journal.hpp"

#include <unistd.h>

#include "base/os/host.hpp"
#include "base/os/stopwatch.hpp"
#include "runtime/journal/framing.hpp"
#include "runtime/journal/records.pb.h"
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

Record ended_record(const RunStatus& status, RunState state, const std::string& reason) {
  Record record;
  record.set_time((status.elapsed - status.epoch_start).count());
  record.mutable_ended()->set_state(static_cast<std::uint32_t>(state));
  record.mutable_ended()->set_reason(reason);
  return record;
}

Record created_record(const std::string& name, const std::string& workflow_file,
                      std::optional<Seconds> predicted_makespan) {
  Record record;
  Created& created = *record.mutable_created();
  created.set_name(name);
  created.set_workflow_file(workflow_file);
  created.set_unix_time(os::unix_now().count());
  if (predicted_makespan) created.set_predicted_makespan(predicted_makespan->count());
  return record;
}

Record with_round(Record created, std::uint64_t round) {
  created.mutable_created()->set_round(round);
  return created;
}

Record opened_record(const std::string& job_id) {
  Record record;
  Opened& opened = *record.mutable_opened();
  opened.set_job_id(job_id);
  opened.set_host(os::host_name());
  opened.set_pid(getpid());
  opened.set_unix_time(os::unix_now().count());
  return record;
}

}  // namespace weft::journal
