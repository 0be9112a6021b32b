#pragma once

#include <memory>
#include <mutex>

#include "agent/environment/task_environment.hpp"

namespace weft::agent {

/// Keeps the files in which one node's running attempts find their inputs and outputs listed. A later attempt
/// writes over an earlier one's, which is quicker than making and removing them.
class FileLists {
 public:
  /// What one attempt has. It must not outlive the FileLists.
  struct Lists {
    /// As NAME=value: $WEFT_INPUTS, $WEFT_OUTPUTS, and the variables that each name one path.
    std::vector<std::string> variables;
    /// This text for bash makes the arrays. It has no newline, so that a script's lines keep their numbers.
    std::string prelude;
    std::shared_ptr<void> reservation;
  };

  /// Throws a std::system_error.
  Lists write(const wire::StartTask& order, const TaskEnvironment& environment);
  /// Whether `write` must look through folders.
  static bool has_patterns(const wire::StartTask& order);

 private:
  std::shared_ptr<int> reserve_number();

  std::mutex mutex_;
  std::vector<int> free_numbers_;
  int number_count_ = 0;
};

}  // namespace weft::agent
