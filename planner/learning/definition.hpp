#pragma once

#include <cstdint>
#include <vector>

#include "weft/model/workflow/step.hpp"

namespace weft {

/// What the history keeps of a step's command, so that it can recognise the step after an edit. It holds
/// only hashes.
struct Definition {
  static Definition of(const Step& step);
  /// Whether the two share at least half of their words.
  bool is_close_to(const Definition& other) const;

  /// The `step_key`.
  std::uint64_t key = 0;
  /// The words of the command and of the variables, sorted. Of a long command it is a sample.
  std::vector<std::uint32_t> words;
};

/// A hash of the step's name, cores and stated estimate. A user who changes the estimate along with the
/// command knows better than the history.
std::uint64_t definition_key(const Step& step);

}  // namespace weft
