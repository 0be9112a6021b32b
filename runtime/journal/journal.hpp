#pragma once

#include "runtime/journal/run_records.hpp"
#include "weft/status/run_status.hpp"

namespace weft::journal {

/// Stores a journal's bytes. Any failure is thrown, and nothing is written after one.
class Medium {
 public:
  Medium() = default;
  Medium(const Medium&) = delete;
  Medium& operator=(const Medium&) = delete;
  virtual ~Medium() = default;

  /// The bytes reach the disk within a second, without the caller waiting.
  virtual void append(std::string_view bytes) = 0;
  /// Waits for the disk.
  virtual void sync() = 0;
};

/// The one writer of a journal. It keeps the status that a reader would get.
class Writer {
 public:
  /// The medium holds the header, and the records that gave this status.
  Writer(Medium& medium, RunStatus status) : medium_(&medium), status_(std::move(status)) {}

  /// Holds the record until the next `commit`.
  void add(const Record& record);
  void commit();
  /// Also waits for the disk, so that no power cut can take the records back.
  void commit_and_sync();
  /// Writes this coordinator's last record.
  void end(RunState state, const std::string& reason);

  const RunStatus& status() const { return status_; }

 private:
  Medium* medium_;
  RunStatus status_;
  std::string unwritten_;
};

}  // namespace weft::journal
