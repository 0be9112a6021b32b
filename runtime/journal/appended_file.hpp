#pragma once

#include <atomic>

#include "base/os/files.hpp"
#include "base/os/periodic_thread.hpp"
#include "runtime/journal/journal.hpp"

namespace weft::journal {

/// A file that is only added to, and synced twice a second.
class AppendedFile : public Medium {
 public:
  /// The file must exist. `before_write` may throw to forbid a write.
  AppendedFile(os::Path path, std::function<void()> before_write);

  void append(std::string_view bytes) override;
  void sync() override;

 private:
  os::Path path_;
  std::function<void()> before_write_;
  os::Fd file_;
  std::atomic<bool> unsynced_ = false;
  std::atomic<int> write_error_ = 0;
  os::PeriodicThread syncer_;
};

}  // namespace weft::journal
