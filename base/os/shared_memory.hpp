#pragma once

#include <new>
#include <type_traits>

#include <sys/mman.h>

#include "base/os/fd.hpp"

namespace weft::os {

/// Holds a value that this process shares with those that it forks later, and with no program that they run.
template <class Value>
class SharedMemory {
  static_assert(std::is_trivially_destructible_v<Value>);

 public:
  SharedMemory() {
    void* const memory =
        mmap(nullptr, sizeof(Value), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw_errno("cannot share memory");
    value_ = new (memory) Value{};
  }
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory() { munmap(value_, sizeof(Value)); }

  Value& operator*() const { return *value_; }
  Value* operator->() const { return value_; }

 private:
  Value* value_;
};

}  // namespace weft::os
