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
  Mailbox() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!bell_.is_open()) throw_errno("cannot make an event descriptor");
  }

  /// Readable while it holds any.
  int descriptor() const { return bell_.get(); }

  void post(T item) {
    const std::scoped_lock lock(mutex_);
    if (items_.empty()) eventfd_write(bell_.get(), 1);
    items_.push_back(std::move(item));
  }

  std::vector<T> take_all() {
    const std::scoped_lock lock(mutex_);
    if (eventfd_t rings = 0; !items_.empty()) eventfd_read(bell_.get(), &rings);
    return std::exchange(items_, {});
  }

 private:
  Fd bell_;
  std::mutex mutex_;
  std::vector<T> items_;
};

}  // namespace weft::os
