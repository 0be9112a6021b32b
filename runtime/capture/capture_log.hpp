#pragma once

#include <map>

#include "base/os/files.hpp"
#include "runtime/capture/captured_jobs.hpp"

namespace weft::capture {

/// All that a run's drivers have submitted, and what became of it. Every change is an entry that it keeps for
/// the file.
class CaptureLog {
 public:
  CaptureLog() = default;
  /// A missing file is an empty log. Throws an InputError if the file is damaged.
  explicit CaptureLog(const os::Path& file);

  /// Gives each start of the driver, the latest last.
  const std::deque<CapturedJobs>& starts_of(const std::string& driver) const;
  /// Gives null if the driver has never started.
  const CapturedJobs* latest_of(const std::string& driver) const;
  std::vector<std::string> drivers() const;
  const std::string& text(std::uint32_t number) const { return texts_.at(number); }

  /// Gives the first of this many ids that no job of the run has.
  JobId unused_ids(std::size_t count);
  /// Gives the text's number, and stores it if it is new.
  std::uint32_t number_of(const std::string& text);
  void add(Entry entry);

  bool has_unwritten() const { return !unwritten_.empty(); }
  std::string take_unwritten() { return std::exchange(unwritten_, {}); }
  /// Makes the file ready to be added to. It drops a last entry that is not whole.
  void mend(const os::Path& file) const;

 private:
  void apply(Entry entry);

  std::map<std::string, std::deque<CapturedJobs>> starts_;
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
  JobId next_id_ = 0;
  std::size_t whole_bytes_ = 0;
  std::string unwritten_;
};

/// Replaces the file atomically with one that only its owner may read.
void replace_private_file(const os::Path& file, std::string_view bytes);

}  // namespace weft::capture
