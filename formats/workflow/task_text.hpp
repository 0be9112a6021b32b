#pragma once

#include "formats/workflow/keys.hpp"

namespace weft::formats {

/// A task's keys as they are to be written.
struct TaskText {
  std::string name;
  std::vector<std::pair<std::string, Written>> keys;
};

/// Writes a workflow file. Throws an InputError for text that is not UTF-8.
std::string workflow_with(const std::string& name, const std::vector<TaskText>& tasks);

}  // namespace weft::formats
