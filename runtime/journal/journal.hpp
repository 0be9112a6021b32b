#pragma once

#include <atomic>
#include <thread>

#include "weft/model/run_status.hpp"
#include "weft/os/files.hpp"

namespace weft::journal {

class Record;

/// Starts the journal of a run that no coordinator has yet. Fails if the file exists.
void create(const os::Path& path, const std::string& name, const os::Path& workflow_file,
            std::optional<Seconds> predicted_makespan);

/// The one writer of a journal, which keeps the status that a reader would get.
class Writer {
 public:
  /// Takes a run that was created and never started. Throws an InputError for any other.
  Writer(os::Path path, const std::string& job_id);

  /// Holds the record until the next `commit`.
  void add(const Record& record);
  /// Writes what was added. It reaches the disk within a second, without the caller waiting.
  void commit();
  /// Writes the last record and waits for the disk.
  void end(RunState state, const std::string& reason);

  const RunStatus& status() const { return status_; }

 private:
  void sync_until(const std::stop_token& stop);

  os::Path path_;
  os::Fd file_;
  RunStatus status_;
  std::string unwritten_;
  std::atomic<bool> unsynced_ = false;
  std::atomic<int> write_error_ = 0;
  std::jthread syncer_;
};

}  // namespace weft::journal
