#pragma once

#include <mutex>
#include <string>
#include <unordered_set>

namespace weft::agent {

/// Lists the declared files that are whole on this node, by their paths in the workflow. No other file is
/// served. Any thread may use it.
class ServedFiles {
 public:
  void add(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    paths_.insert(path);
  }
  void remove(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    paths_.erase(path);
  }
  bool holds(const std::string& path) const {
    const std::scoped_lock lock(mutex_);
    return paths_.contains(path);
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_set<std::string> paths_;
};

}  // namespace weft::agent
