#pragma once

#include "runtime/journal/appended_file.hpp"
#include "runtime/journal/journal.hpp"
#include "runtime/lock/run_lock.hpp"

namespace weft::journal {

/// Starts a journal with this record. Fails if the file exists.
void create(const os::Path& path, const Record& first);

/// Believes the records, so a run whose coordinator died is still `running`. Throws an InputError for damage.
RunStatus read(const os::Path& path);

/// Returns the workflow file that the run began with, or an empty string. It reads only the first record.
std::string workflow_file_in(const os::Path& path);
/// Parses only the last record, which is quick.
bool ends_in_success(const os::Path& path);

/// A journal on disk, open for writing by the holder of its run's lock. The lock must outlive it.
class OpenJournal {
 public:
  /// Drops a last record that is not whole.
  OpenJournal(const os::Path& path, RunLock& run_lock);

  Writer& writer() { return writer_; }
  const RunStatus& status() const { return writer_.status(); }

 private:
  OpenJournal(const os::Path& path, RunLock& run_lock, RunStatus status);

  AppendedFile file_;
  Writer writer_;
};

}  // namespace weft::journal
