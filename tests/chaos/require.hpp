#pragma once

#include <stdexcept>
#include <string>

namespace weft::test {

/// Ends the simulation of a seed if an invariant does not hold. `subject` and `violation` make a sentence.
inline void require(bool holds, std::string_view subject, std::string_view violation) {
  if (!holds) throw std::logic_error(std::string(subject).append(" ").append(violation));
}

}  // namespace weft::test
