#pragma once

#include <unordered_map>

#include "runtime/files/input_versions.hpp"
#include "runtime/record/workspace.hpp"
#include "runtime/results/selection.hpp"
#include "runtime/results/signature.hpp"

namespace weft {

/// Matches a workflow's tasks with their results in the record.
class TaskResults {
 public:
  /// Selects the results that may be used.
  struct Scope {
    /// The name of the workflow's file.
    std::string workflow;
    /// Identifies the current run. Its own results stay valid even if a file or a script has changed since.
    std::uint64_t round = 0;
    /// Other runs' results may be used too, if nothing has changed.
    bool resumes = false;
    Choices choices;
  };

  /// The declarations of one path as an output.
  struct Writers {
    std::vector<FileId> makers;
    std::vector<FileId> updaters;
    /// The declarations by tasks that stand for sub-workflows.
    std::vector<FileId> outer;
  };

  /// The workflow, and all that the workspace points to, must outlive this object.
  TaskResults(const Workflow& whole, Workspace workspace, Scope scope);
  /// Call it after the workflow has grown.
  void take_new_tasks();

  const Workflow& workflow() const { return *whole_; }
  const Workspace& workspace() const { return workspace_; }
  Disk& disk() const { return *workspace_.disk; }
  Record& record() const { return *workspace_.record; }
  const Scope& scope() const { return scope_; }
  Selection& selection() { return selection_; }
  FileDigests& digests() { return digests_; }
  InputVersions& versions() { return versions_; }

  const Signature& signature(TaskId task) const { return signatures_[task]; }
  /// Gives null if the task has no result.
  const results::Result* latest(TaskId task) const { return record().find(signatures_[task].key); }
  /// Like `latest`, but gives null for a result outside the scope.
  const results::Result* usable(TaskId task) const;
  results::Result::State usable_state(TaskId task) const {
    const results::Result* const result = usable(task);
    return result == nullptr ? results::Result::UNFINISHED : result->state();
  }
  bool is_of_this_round(const results::Result& result) const { return result.round() == scope_.round; }
  std::optional<TaskId> task_of(const results::Result& result) const;
  /// Gives this workflow's latest result that has the task's name and belongs to no present task.
  const results::Result* result_by_name(TaskId task);

  const Writers& writers_of(const std::string& path);
  /// Calls `visit` with each file that is declared as the path, or as a folder that holds it.
  void for_each_holder(const std::string& path, const std::function<void(const File&)>& visit);
  /// Gives the paths of the task's outputs.
  std::vector<std::string> outputs_of(TaskId task) const;
  /// Whether the writer's result describes the file's content. If not, the file must be read from disk.
  bool is_known_by_writer(const File& file) const;

 private:
  const Workflow* whole_;
  Workspace workspace_;
  Scope scope_;
  Selection selection_{*whole_, workspace_.folder, scope_.choices};
  FileDigests digests_;
  InputVersions versions_;
  PerTask<Signature> signatures_;
  std::unordered_map<std::uint64_t, TaskId> tasks_;
  /// Counts the clashes on each key that several tasks would share.
  std::unordered_map<std::uint64_t, std::uint64_t> repeats_;
  // These are built on first use.
  std::unordered_map<std::string, Writers> writers_;
  std::size_t files_indexed_ = 0;
  std::optional<std::unordered_map<std::string, std::uint64_t>> keys_by_name_;
};

/// Gives null if the result has no output with that path. `position` is the index to try first.
const files::Output* output_in(const results::Result& result, const std::string& path,
                               std::size_t position = 0);

}  // namespace weft
