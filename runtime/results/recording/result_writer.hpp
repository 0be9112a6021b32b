#pragma once

#include "runtime/results/result_check.hpp"

namespace weft {

/// Plans what an attempt does with its files, and writes its result to the record.
class ResultWriter {
 public:
  /// What is known about an attempt when it begins.
  struct Start {
    /// The part of the result that is known by then.
    results::Result result;
    /// The attempt's name. It is empty unless the record has the attempt as open.
    std::string attempt;
    int iteration = 1;
    /// The task is up to date, and runs only because an output is lost.
    bool is_remake = false;
    /// The task reads a sub-workflow whose tasks must all run again.
    bool starts_over = false;
  };

  /// All the arguments must outlive this object.
  ResultWriter(TaskResults& results, const TaskEnds& ends, ResultCheck& check)
      : results_(&results), ends_(&ends), check_(&check) {}

  files::InputPlan input_plan_of(TaskId task);
  /// With `keeps_outputs`, the attempt goes on with those that the attempt before it left.
  files::OutputPlan output_plan_of(TaskId task, bool keeps_outputs);
  /// Gives a result that holds the task's definition and what it takes from its parents.
  results::Result result_at_start(TaskId task);
  void record_end(TaskId task, Start start, Outcome outcome, const files::Observed& observed,
                  const ExpansionInput& expansion_input = {});
  /// Call it when the task has failed and has no retry left.
  void record_failure(TaskId task);

 private:
  /// Adds the files that the task's command mentioned the last time.
  void add_named_before(TaskId task, files::InputPlan& plan) const;
  files::OutputPlan::Output::Mode mode_of(const File& output, bool keeps_outputs);
  bool is_dependency(const files::Dependency& named);
  void add_dependencies(const files::Observed& observed, const results::Result* earlier_iteration,
                        results::Result& result);

  TaskResults* results_;
  const TaskEnds* ends_;
  ResultCheck* check_;
  /// For each mentioned folder, how many of the workflow's files are known to lie elsewhere or to be final.
  /// The next search starts there.
  std::map<std::string, std::size_t> files_checked_;
};

}  // namespace weft
