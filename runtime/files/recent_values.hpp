#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/os/stopwatch.hpp"

namespace weft {

/// Caches a value that took many files to compute, for twenty times as long as that took. Thousands of tasks
/// can then read one large folder, and scanning it takes a twentieth of the time. It is thread-safe.
template <class Value>
class RecentValues {
 public:
  /// `compute` is given a counter, to which it adds the number of files that it looks at.
  template <class Compute>
  Value get(const std::string& key, Compute compute) {
    constexpr double kLifetimeOverCost = 20;
    constexpr std::size_t kManyFiles = 100;
    std::unique_lock lock(mutex_);
    if (const auto known = values_.find(key);
        known != values_.end() && known->second.age.elapsed() < known->second.lifetime)
      return known->second.value;
    lock.unlock();
    const os::Stopwatch cost;
    std::size_t files = 0;
    Value value = compute(files);
    lock.lock();
    if (files >= kManyFiles)
      values_[key] = {value, {}, std::min(cost.elapsed() * kLifetimeOverCost, kLongestLifetime)};
    return value;
  }

 private:
  static constexpr std::chrono::duration<double> kLongestLifetime{60};

  struct Entry {
    Value value;
    os::Stopwatch age;
    std::chrono::duration<double> lifetime{0};
  };

  std::mutex mutex_;
  std::map<std::string, Entry> values_;
};

}  // namespace weft
