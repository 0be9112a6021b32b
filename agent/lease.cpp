#include "weft/agent/lease.hpp"

#include <new>

#include <sys/mman.h>

#include "weft/os/fd.hpp"

namespace weft {

Lease::Lease() {
  static_assert(std::atomic<double>::is_always_lock_free);
  void* const memory = mmap(nullptr, sizeof *end_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) os::throw_errno("cannot share memory");
  end_ = new (memory) std::atomic<double>;
  release();
}

Lease::~Lease() { munmap(end_, sizeof *end_); }

void Lease::renew(wire::Timeout end) {
  if (double before = *end_; before != kLapsed) end_->compare_exchange_strong(before, end.count());
}

void Lease::lapse_if_due(wire::Timeout now) {
  if (double end = *end_; end <= now.count()) end_->compare_exchange_strong(end, kLapsed);
}

}  // namespace weft
