#pragma once

#include "weft/base/input_error.hpp"
#include "weft/model/ids.hpp"

// A record's numbers as the model's values. Each throws an InputError for one that cannot be.
namespace weft::journal {

inline void require_fit(bool fits) {
  if (!fits) throw InputError("a record does not fit the ones before it");
}

template <class Id, class T>
Id id_in(const IdVector<Id, T>& items, std::uint32_t index) {
  require_fit(items.contains(Id{index}));
  return Id{index};
}

template <class Enum>
Enum enum_up_to(Enum last, std::uint32_t number) {
  require_fit(number <= static_cast<std::uint32_t>(last));
  return static_cast<Enum>(number);
}

}  // namespace weft::journal
