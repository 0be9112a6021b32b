#pragma once

#include <optional>

#include "formats/dagman/macros.hpp"
#include "formats/workflow/origin.hpp"

namespace weft::formats {

/// The commands of a submit file that say where, for how long and how often a job may run.
struct SubmitPolicy {
  /// `totals` has the concurrency limits. Throws an InputError for a policy that weft cannot keep.
  SubmitPolicy(const Macros& macros, const ResourceLimits& totals);

  /// Its retries are added to the step's.
  void apply_to(Step& step) const;

  int retries = 0;
  std::optional<Seconds> timeout;
  /// How many of the node's jobs may run at once, or 0 for any number.
  int most_at_once = 0;
  std::vector<ResourceNeed> resources;
};

}  // namespace weft::formats
