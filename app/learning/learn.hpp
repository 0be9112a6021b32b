#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/observer.hpp"
#include "weft/model/workflow.hpp"

namespace weft::app {

struct LearnedTimes {
  /// The times that each entry got, by its name.
  std::map<std::string, std::vector<Seconds>> by_entry;
  /// The entries that got none.
  std::vector<std::string> other_entries;
};

/// Adds other tools' records of run times to the workflow's history. If a file is wrong, or no time belongs
/// to the workflow, it throws an InputError and adds nothing.
LearnedTimes learn(const std::string& workflow_path, const Variables& parameters,
                   const std::vector<std::string>& files, Observer& observer);

}  // namespace weft::app
