#pragma once

#include <algorithm>
#include <vector>

#include "runtime/capture/job_name.hpp"

namespace weft::capture {

/// The value of sbatch's --dependency.
struct Dependency {
  enum class Type : std::uint8_t { after, afterany, afterok, afternotok, aftercorr, singleton };

  struct Term {
    Type type = Type::afterany;
    JobName job;
    /// With `after`, the delay after the job's start.
    int minutes = 0;
  };

  /// Throws an InputError with Slurm's words.
  static Dependency parse(std::string_view text);

  bool has(Type type) const { return std::ranges::count(terms, type, &Term::type) > 0; }

  std::vector<Term> terms;
  /// One term is enough.
  bool takes_any = false;
};

std::string_view to_text(Dependency::Type type);

inline constexpr const char* kDependencyProblem = "Job dependency problem";

}  // namespace weft::capture
