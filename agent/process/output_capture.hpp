#pragma once

#include <memory>

#include "base/os/files.hpp"
#include "runtime/output/output_log.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft::agent {

/// Copies what an attempt's processes print to the node's log, and remembers the end of it.
class OutputCapture {
 public:
  /// The order must outlive it. The log keeps the numbers that the order has now.
  OutputCapture(const wire::StartTask& order, std::shared_ptr<OutputLogWriter> log)
      : order_(&order), source_{order.task(), order.attempt()}, log_(std::move(log)) {}

  std::uint64_t log_size() const { return log_->size(); }

  /// Reads from this pipe from now on. It must not block.
  void attach(os::Fd pipe) { pipe_ = std::move(pipe); }
  void close() { pipe_.close(); }
  /// This is negative once the pipe has closed.
  int descriptor() const { return pipe_.get(); }
  /// Logs one chunk of output. Returns false if there is none now.
  bool read();
  /// Logs what is waiting in the pipe, and returns whether more may come.
  bool drain();

  /// Notes that a batch script sends its errors to a file, if that is not empty, and logs the notice.
  void note_redirection(os::Path errors_file, const std::string& notice);
  /// Returns the end of what came through the pipes.
  const std::string& tail() const { return tail_; }
  /// Returns the same, or the end of the file that the errors went to.
  std::string errors_tail() const;

 private:
  void log(std::string_view text) { log_->append(source_, order_->name(), text); }

  const wire::StartTask* order_;
  OutputSource source_;
  std::shared_ptr<OutputLogWriter> log_;
  os::Fd pipe_;
  std::string tail_;
  os::Path errors_file_;
};

}  // namespace weft::agent
