#pragma once

#include <functional>
#include <span>

#include "weft/base/input_error.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// The tasks that one expansion adds. They already have the names, paths and variables that they will have in
/// the whole workflow. They are numbered from zero, so no task id leaves this class before `number_from`.
class Fragment {
 public:
  /// The fragment's contents, with the whole workflow's task ids. Step and file ids are still its own.
  struct Numbered {
    struct Member {
      TaskId id{};
      /// The task of the whole workflow that it replaces.
      TaskId head{};
      Task task;
      /// A handler in the fragment recovers from its failure.
      bool is_recoverable = false;
    };

    IdVector<StepId, Step> steps;
    IdVector<FileId, File> files;
    std::vector<Member> members;
    Wiring wiring;
    std::map<TaskId, DeferredExpansion> expansions;
  };

  /// Parses what the task has read. Throws an InputError for a mistake in it. An empty glob or table gives no
  /// tasks.
  Fragment(const Workflow& whole, TaskId reader, const ExpansionInput& expansion_input);

  /// The tasks that the fragment replaces: the one that read it, and then any sweeps that follow that one.
  const std::vector<TaskId>& heads() const { return heads_; }
  TaskId head_of(const Task& task) const { return head_of_[task.step]; }
  std::span<const Task> tasks() const { return {own_.tasks.begin(), own_.tasks.end()}; }
  const IdVector<FileId, File>& files() const { return own_.files; }
  /// For each of its joins, the files that all the join's children read.
  const std::vector<std::vector<FileId>>& joined_inputs() const { return own_.joined_inputs; }
  const std::string& writer_of(const File& output) const;
  std::size_t text_bytes() const { return own_.text_bytes; }
  /// Gives the ids that its own deferred expansions will have, in groups that wait only for earlier groups.
  std::vector<std::vector<TaskId>> expansions_in_order(TaskId first) const;
  int line_of(const Task& task) const { return own_.steps[task.step].line; }
  FileError error(int line, std::string_view what) const { return {own_.source, line, what}; }

  /// Shows it to `check` as a workflow of its own.
  void admit(const std::function<void(Workflow&)>& check) { check(own_); }
  /// `joins` has the id that each of its joins gets.
  Numbered number_from(TaskId first, const std::vector<TaskId>& joins) &&;

 private:
  Workflow own_;
  std::vector<TaskId> heads_;
  IdVector<StepId, TaskId> head_of_;
};

/// Gives the absolute folder that the workflow's paths are relative to. The workflow must have a deferred
/// expansion.
std::string root_folder_of(const Workflow& whole);

}  // namespace weft
