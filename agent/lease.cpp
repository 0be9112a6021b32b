#include "agent/lease.hpp"

#include <new>
#include <system_error>
#include <thread>

#include <sys/mman.h>

#include "base/os/fd.hpp"
#include "base/os/stopwatch.hpp"

namespace weft::agent {

Lease::Lease() {
  static_assert(std::atomic<double>::is_always_lock_free);
  void* const memory = mmap(nullptr, sizeof *end_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) os::throw_errno("cannot share memory");
  end_ = new (memory) std::atomic<double>;
  release();
}

Lease::~Lease() { munmap(end_, sizeof *end_); }

bool Lease::has_run_out() const { return end() <= os::steady_now(); }

void Lease::require_held() const {
  // Only an agent that has lost its watchdog too waits this long.
  constexpr wire::Timeout kLongestWait{15};
  for (const os::Stopwatch waited; has_run_out();
       std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    if (has_lapsed() || waited.elapsed() > kLongestWait)
      throw std::system_error(std::make_error_code(std::errc::operation_canceled), "its node was cut off");
  }
}

void Lease::renew(wire::Timeout end) {
  if (double before = *end_; before != kLapsed) end_->compare_exchange_strong(before, end.count());
}

void Lease::lapse_if_due(wire::Timeout now) {
  if (double end = *end_; end <= now.count()) end_->compare_exchange_strong(end, kLapsed);
}

}  // namespace weft::agent
