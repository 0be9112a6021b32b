#pragma once

#include <map>

#include "runtime/results/disk_inputs.hpp"

namespace weft {

/// Compares what a task depends on with what its result was made from. Each method names the first change for
/// the user, and gives nothing if there is none.
class ChangeFinder {
 public:
  /// Which files count.
  enum class Files : std::uint8_t {
    all,
    /// Of a loop that is to go on: not one that it missed, and that is there now.
    but_new,
    /// Of an iteration that later ones have followed: only inputs and scripts, as the rest may be the loop's
    /// state.
    fixed,
  };

  /// Both must outlive it.
  ChangeFinder(TaskResults& results, const TaskEnds& ends)
      : results_(&results), disk_inputs_(results, ends) {}

  DiskInputs& disk_inputs() { return disk_inputs_; }

  std::string change_of_definition(TaskId task, const results::Result& result) const;
  std::string change_upstream(TaskId task, const results::Result& result,
                              std::vector<Upstream::Item> items) const;
  /// Of its declared inputs that no result tells of. Its parents must have ended.
  std::string change_of_input_list(TaskId task, const results::Result& result);
  /// Of the files and variables that the result lists.
  std::string change_around(TaskId task, const results::Result& result, Files files);

  /// Each file is looked at once until this is called.
  void look_afresh() { changes_.clear(); }

 private:
  std::string change_of_variables(TaskId task, const results::Result& result) const;
  std::string change_of(TaskId task, const files::Dependency& recorded);
  std::string change_on_disk(const files::Dependency& recorded, const std::vector<std::string>& outputs);

  TaskResults* results_;
  DiskInputs disk_inputs_;
  /// By name, kind and recorded version.
  std::map<std::tuple<std::string, int, std::uint64_t>, std::string> changes_;
};

}  // namespace weft
