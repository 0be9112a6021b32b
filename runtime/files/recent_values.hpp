#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/os/stopwatch.hpp"

namespace weft {

/// Remembers what it took many files to work out, for twenty times as long as that took. So thousands of
/// tasks can read one large folder, and looking at it takes a twentieth of the time. Any thread may use it.
template <class Value>
class RecentValues {
 public:
  /// `work_out` is given a count to add the files to that it looks at.
  template <class WorkOut>
  Value get(const std::string& key, WorkOut work_out) {
    constexpr double kLifetimeOverCost = 20;
    constexpr std::size_t kManyFiles = 100;
    std::unique_lock lock(mutex_);
    if (const auto known = values_.find(key);
        known != values_.end() && known->second.age.elapsed() < known->second.lifetime)
      return known->second.value;
    lock.unlock();
    const os::Stopwatch cost;
    std::size_t files = 0;
    Value value = work_out(files);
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
