#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace weft {

enum class TaskId : std::uint32_t {};
enum class StepId : std::uint32_t {};
enum class FileId : std::uint32_t {};
enum class NodeId : std::uint32_t {};
enum class EdgeId : std::uint32_t {};
enum class NeedId : std::uint32_t {};
enum class ZoneId : std::uint32_t {};

template <class Id>
constexpr std::uint32_t index_of(Id id) {
  return static_cast<std::uint32_t>(id);
}

template <class Id>
void sort_and_drop_repeats(std::vector<Id>& ids) {
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
}

/// The ids from 0 up to a count, for range-for.
template <class Id>
class IdRange {
 public:
  struct Iterator {
    std::uint32_t index;
    Id operator*() const { return Id{index}; }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  explicit IdRange(std::size_t count) : count_(static_cast<std::uint32_t>(count)) {}
  Iterator begin() const { return {0}; }
  Iterator end() const { return {count_}; }

 private:
  std::uint32_t count_;
};

/// A vector that only its own kind of id can index.
template <class Id, class T>
class IdVector {
 public:
  IdVector() = default;
  explicit IdVector(std::size_t count, const T& value = T{}) : items_(count, value) {}

  Id add(T item) {
    items_.push_back(std::move(item));
    return static_cast<Id>(items_.size() - 1);
  }
  void reserve(std::size_t count) { items_.reserve(count); }
  void resize(std::size_t count) { items_.resize(count); }
  decltype(auto) operator[](Id id) { return items_[index_of(id)]; }
  decltype(auto) operator[](Id id) const { return items_[index_of(id)]; }
  bool contains(Id id) const { return index_of(id) < items_.size(); }
  IdRange<Id> ids() const { return IdRange<Id>(items_.size()); }
  std::size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  std::vector<T> items_;
};

template <class T>
using PerTask = IdVector<TaskId, T>;
template <class T>
using PerNode = IdVector<NodeId, T>;

}  // namespace weft
