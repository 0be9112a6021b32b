#pragma once

#include <map>

#include "runtime/results/disk_inputs.hpp"

namespace weft {

/// Compares what a task depends on now with what its result was made from. Each method describes the first
/// change for the user, or gives an empty string if there is none.
class ChangeFinder {
 public:
  /// Selects the files that are compared.
  enum class Files : std::uint8_t {
    all,
    /// Leaves out files that were missing and now exist. An unfinished loop may have made them itself.
    but_new,
    /// Compares only inputs and scripts. In an earlier iteration of a loop, other files may be the loop's
    /// state.
    fixed,
  };

  /// Both arguments must outlive this object.
  ChangeFinder(TaskResults& results, const TaskEnds& ends)
      : results_(&results), disk_inputs_(results, ends) {}

  DiskInputs& disk_inputs() { return disk_inputs_; }

  std::string change_of_definition(TaskId task, const results::Result& result) const;
  std::string change_upstream(TaskId task, const results::Result& result,
                              std::vector<Upstream::Item> items) const;
  /// Compares the list of declared inputs that no task's result describes. The task's parents must have
  /// ended.
  std::string change_of_input_list(TaskId task, const results::Result& result);
  /// Compares the files and variables that the result lists.
  std::string change_of_environment(TaskId task, const results::Result& result, Files files);

  /// Each file is checked once, and the answer is cached until this is called.
  void clear_cache() { changes_.clear(); }

 private:
  std::string change_of_variables(TaskId task, const results::Result& result) const;
  std::string change_of(TaskId task, const files::Dependency& recorded);
  std::string change_on_disk(const files::Dependency& recorded, const std::vector<std::string>& outputs);

  TaskResults* results_;
  DiskInputs disk_inputs_;
  /// The key is the dependency's name, kind and recorded version.
  std::map<std::tuple<std::string, int, std::uint64_t>, std::string> changes_;
};

}  // namespace weft
