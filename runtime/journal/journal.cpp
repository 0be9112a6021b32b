#include "weft/journal/journal.hpp"

#include <condition_variable>
#include <mutex>

#include <fcntl.h>
#include <unistd.h>

#include "records.pb.h"
#include "weft/journal/framing.hpp"
#include "weft/journal/replay.hpp"
#include "weft/journal/writer_lock.hpp"
#include "weft/model/input_error.hpp"
#include "weft/os/host.hpp"

namespace weft::journal {

void create(const os::Path& path, const std::string& name, const os::Path& workflow_file,
            std::optional<Seconds> predicted_makespan) {
  Record record;
  Created& created = *record.mutable_created();
  created.set_name(name);
  created.set_workflow_file(workflow_file);
  if (predicted_makespan) created.set_predicted_makespan(predicted_makespan->count());
  std::string bytes(kHeader);
  append_frame(bytes, record.SerializeAsString());
  os::write_all(os::open_file(path, O_WRONLY | O_CREAT | O_EXCL).get(), bytes, path.native());
}

Writer::Writer(os::Path path, const std::string& job_id)
    : path_(std::move(path)), file_(os::open_file(path_, O_WRONLY | O_APPEND)) {
  const bool locked = lock_for_writing(file_);
  status_ = read_status(path_);
  if (!locked || status_.state != RunState::pending) {
    throw InputError("the run in " + path_.parent_path().native() + " has already been started");
  }
  Record record;
  record.mutable_opened()->set_job_id(job_id);
  record.mutable_opened()->set_host(os::host_name());
  record.mutable_opened()->set_pid(getpid());
  add(record);
  commit();
  syncer_ = std::jthread([this](const std::stop_token& stop) { sync_until(stop); });
}

void Writer::add(const Record& record) {
  apply_record(record, status_);
  append_frame(unwritten_, record.SerializeAsString());
}

void Writer::commit() {
  if (const int error = write_error_) {
    throw std::system_error(error, std::generic_category(), "cannot write " + path_.native());
  }
  if (unwritten_.empty()) return;
  try {
    os::write_all(file_.get(), std::exchange(unwritten_, {}), path_.native());
  } catch (const std::system_error& failure) {
    // Anything after a half-written record would turn a journal that is cut short into a damaged one.
    write_error_ = failure.code().value();
    throw;
  }
  unsynced_ = true;
}

void Writer::end(RunState state, const std::string& reason) {
  Record record;
  record.set_time(status_.elapsed.count());
  record.mutable_ended()->set_state(static_cast<std::uint32_t>(state));
  record.mutable_ended()->set_reason(reason);
  add(record);
  commit();
  if (fdatasync(file_.get()) != 0) os::throw_errno("cannot write " + path_.native());
}

void Writer::sync_until(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any interruptible;
  while (!interruptible.wait_for(lock, stop, std::chrono::milliseconds(500),
                                 [&] { return stop.stop_requested(); })) {
    if (unsynced_.exchange(false) && fdatasync(file_.get()) != 0) write_error_ = errno;
  }
}

}  // namespace weft::journal
