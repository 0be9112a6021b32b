#pragma once

#include <unordered_map>

#include "runtime/files/input_versions.hpp"
#include "runtime/record/workspace.hpp"
#include "runtime/results/signature.hpp"

namespace weft {

/// Matches a workflow's tasks with their results in the record.
class TaskResults {
 public:
  /// Which results count.
  struct Scope {
    /// The name of the workflow's file.
    std::string workflow;
    /// The run at hand. What it has finished stands, even if a file or a script has changed since.
    std::uint64_t round = 0;
    /// Other runs' results count too, where nothing has changed.
    bool resumes = false;
  };

  /// The tasks that declare one path.
  struct Writers {
    std::vector<FileId> makers;
    std::vector<FileId> updaters;
    /// Those of sub-workflows.
    std::vector<FileId> outer;
  };

  /// The workflow, and all that the workspace points to, must outlive it.
  TaskResults(const Workflow& whole, Workspace workspace, Scope scope);
  /// After the workflow has grown.
  void take_new_tasks();

  const Workflow& workflow() const { return *whole_; }
  const Workspace& workspace() const { return workspace_; }
  Disk& disk() const { return *workspace_.disk; }
  Record& record() const { return *workspace_.record; }
  const Scope& scope() const { return scope_; }
  FileDigests& digests() { return digests_; }
  InputVersions& versions() { return versions_; }

  const Signature& signature(TaskId task) const { return signatures_[task]; }
  /// Null if it has none.
  const results::Result* latest(TaskId task) const { return record().find(signatures_[task].key); }
  /// The same, if it is within the scope.
  const results::Result* usable(TaskId task) const;
  bool is_of_this_round(const results::Result& result) const { return result.round() == scope_.round; }
  std::optional<TaskId> task_of(const results::Result& result) const;
  /// The latest of this workflow under the task's name, whatever its key.
  const results::Result* namesake(TaskId task);

  const Writers& writers_of(const std::string& path);
  /// Calls `visit` with each file that is declared as the path, or as a folder that holds it.
  void for_each_holder(const std::string& path, const std::function<void(const File&)>& visit);
  /// The paths of its outputs.
  std::vector<std::string> outputs_of(TaskId task) const;
  /// Its writer's result tells what it holds. Else, only the disk does.
  bool is_known_by_writer(const File& file) const;

 private:
  const Workflow* whole_;
  Workspace workspace_;
  Scope scope_;
  FileDigests digests_;
  InputVersions versions_;
  PerTask<Signature> signatures_;
  std::unordered_map<std::uint64_t, TaskId> tasks_;
  /// How many tasks have had each key that more than one has.
  std::unordered_map<std::uint64_t, std::uint64_t> repeats_;
  // These are made on first use.
  std::unordered_map<std::string, Writers> writers_;
  std::size_t files_indexed_ = 0;
  std::optional<std::unordered_map<std::string, std::uint64_t>> keys_by_name_;
};

/// Null if the result has no output of that path. It is most likely at `position`.
const files::Output* output_in(const results::Result& result, const std::string& path,
                               std::size_t position = 0);

}  // namespace weft
