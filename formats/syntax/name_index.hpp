#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace weft::formats {

/// Finds ids by names that are stored elsewhere. With a million names, a std::unordered_map's nodes and its
/// copies of the names would take a fifth of the time and memory of reading a workflow.
template <class Id>
class NameIndex {
 public:
  explicit NameIndex(std::function<std::string_view(Id)> name_of) : name_of_(std::move(name_of)) {}

  std::optional<Id> find(std::string_view name) const {
    const std::uint32_t hash = hash_of(name);
    for (std::size_t at = first_for(hash); slots_[at].hash != kEmpty; at = first_for(at + 1)) {
      if (slots_[at].hash == hash && name_of_(slots_[at].id) == name) return slots_[at].id;
    }
    return std::nullopt;
  }

  /// Its name must be new.
  void add(Id id) {
    if (2 * ++count_ > slots_.size()) {
      const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
      for (const Slot& slot : old) {
        if (slot.hash != kEmpty) put(slot);
      }
    }
    put({hash_of(name_of_(id)), id});
  }

  /// It must have been added.
  void remove(Id id) {
    std::size_t at = first_for(hash_of(name_of_(id)));
    while (slots_[at].hash == kEmpty || slots_[at].id != id) at = first_for(at + 1);
    slots_[at] = {};
    --count_;
    // A search stops at an empty slot, so those after it are placed again.
    for (at = first_for(at + 1); slots_[at].hash != kEmpty; at = first_for(at + 1))
      put(std::exchange(slots_[at], {}));
  }

 private:
  static constexpr std::uint32_t kEmpty = 0;

  struct Slot {
    std::uint32_t hash = kEmpty;
    Id id{};
  };

  static std::uint32_t hash_of(std::string_view name) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>()(name)) | (1U << 31U);
  }
  std::size_t first_for(std::size_t hash) const { return hash & (slots_.size() - 1); }
  void put(const Slot& slot) {
    std::size_t at = first_for(slot.hash);
    while (slots_[at].hash != kEmpty) at = first_for(at + 1);
    slots_[at] = slot;
  }

  std::function<std::string_view(Id)> name_of_;
  /// Their number is a power of two, and at most half are used.
  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::size_t count_ = 0;
};

}  // namespace weft::formats
