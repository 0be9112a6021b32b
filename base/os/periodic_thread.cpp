#include "base/os/periodic_thread.hpp"

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <utility>

namespace weft::os {

PeriodicThread::PeriodicThread(std::chrono::duration<double> interval, std::function<void()> action)
    : PeriodicThread([interval, tick = std::move(action), has_waited = false]() mutable {
        if (std::exchange(has_waited, true)) tick();
        return interval;
      }) {}

PeriodicThread::PeriodicThread(std::function<std::chrono::duration<double>()> action) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  thread_ = std::jthread([tick = std::move(action)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any interruptible;
    while (!interruptible.wait_for(lock, stop, tick(), [&] { return stop.stop_requested(); })) {
    }
  });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace weft::os
