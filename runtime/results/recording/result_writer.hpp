#pragma once

#include "runtime/results/result_check.hpp"

namespace weft {

/// Says what an attempt is to do with its files, and puts what came of it in the record.
class ResultWriter {
 public:
  /// How an attempt began.
  struct Start {
    /// All of its result that is known then.
    results::Result result;
    /// Empty unless the record has it as open.
    std::string attempt;
    int iteration = 1;
    /// Nothing has changed since its last success, but an output is lost.
    bool is_remake = false;
    /// Of a sub-workflow: all its tasks must run again.
    bool starts_over = false;
  };

  /// All must outlive it.
  ResultWriter(TaskResults& results, const TaskEnds& ends, ResultCheck& check)
      : results_(&results), ends_(&ends), check_(&check) {}

  files::InputPlan input_plan_of(TaskId task);
  files::OutputPlan output_plan_of(TaskId task, int iteration);
  /// Its definition, and what it takes from its parents.
  results::Result result_at_start(TaskId task);
  void record_end(TaskId task, Start start, Outcome outcome, const files::Observed& observed,
                  const ExpansionInput& expansion_input = {});
  /// It has no retry left.
  void record_failure(TaskId task);

 private:
  /// The files that its command named the last time.
  void add_named_before(TaskId task, files::InputPlan& plan) const;
  files::OutputPlan::Output::Mode mode_of(const File& output, int iteration);
  bool is_dependency(const files::Dependency& named);
  void add_dependencies(const files::Observed& observed, const results::Result* earlier_iteration,
                        results::Result& result);

  TaskResults* results_;
  const TaskEnds* ends_;
  ResultCheck* check_;
  /// By named folder: how many of the workflow's first files lie elsewhere, or will not change any more.
  std::map<std::string, std::size_t> settled_files_;
};

}  // namespace weft
