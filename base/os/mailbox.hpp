#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include <sys/eventfd.h>

#include "base/os/fd.hpp"

namespace weft::os {

/// Passes items to a thread that waits on descriptors.
template <class T>
class Mailbox {
 public:
  Mailbox() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!event_.is_open()) throw_errno("cannot make an event descriptor");
  }

  /// The descriptor is readable while the mailbox holds any items.
  int descriptor() const { return event_.get(); }

  void post(T item) {
    const std::scoped_lock lock(mutex_);
    if (items_.empty()) eventfd_write(event_.get(), 1);
    items_.push_back(std::move(item));
  }

  std::vector<T> take_all() {
    const std::scoped_lock lock(mutex_);
    if (eventfd_t count = 0; !items_.empty()) eventfd_read(event_.get(), &count);
    return std::exchange(items_, {});
  }

 private:
  Fd event_;
  std::mutex mutex_;
  std::vector<T> items_;
};

}  // namespace weft::os
