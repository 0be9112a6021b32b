#pragma once

#include <compare>
#include <type_traits>

namespace weft {

/// A set of an enum's values, each of which must be a single bit.
template <class Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(Enum value) : bits_(static_cast<Bits>(value)) {}

  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool has_any(EnumSet others) const { return (bits_ & others.bits_) != 0; }
  constexpr EnumSet without(EnumSet others) const { return static_cast<Enum>(bits_ & ~others.bits_); }
  constexpr EnumSet& operator|=(EnumSet others) { return *this = *this | others; }

  friend constexpr EnumSet operator|(EnumSet a, EnumSet b) { return static_cast<Enum>(a.bits_ | b.bits_); }
  friend constexpr EnumSet operator&(EnumSet a, EnumSet b) { return static_cast<Enum>(a.bits_ & b.bits_); }
  friend constexpr auto operator<=>(EnumSet, EnumSet) = default;

 private:
  using Bits = std::underlying_type_t<Enum>;

  Bits bits_ = 0;
};

}  // namespace weft
