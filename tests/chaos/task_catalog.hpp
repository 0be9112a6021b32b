#pragma once

#include <map>

#include "weft/model/workflow.hpp"

namespace weft::test {

/// Describes every task that a run has had. A task keeps its number here when the workflow grows or the run
/// is resumed, although the coordinator's number for it changes.
class TaskCatalog {
 public:
  struct Input {
    std::string path;
    TaskId writer{};
  };
  struct Entry {
    std::string name;
    /// It differs from `name` until a sub-workflow has been read.
    std::string name_in_run;
    Role role = Role::work;
    Step step;
    bool is_past = false;
    bool reads_source = false;
    std::vector<Input> inputs;
    std::vector<std::string> outputs;
    /// A join is replaced by its own parents.
    std::vector<std::pair<TaskId, EdgeKinds>> parents;
  };

  void update(const Workflow& whole);

  const Entry& operator[](TaskId task) const { return entries_[task]; }
  std::size_t size() const { return entries_.size(); }
  /// The tasks of the latest workflow, in its order.
  const std::vector<TaskId>& current() const { return current_; }
  /// The tasks of the latest workflow that read this file.
  const std::vector<TaskId>& readers_of(TaskId writer, const std::string& path) const;

 private:
  /// A task that has yet to expand stands for the readers among its members.
  void add_unread_readers(const Workflow& whole);

  PerTask<Entry> entries_;
  std::vector<TaskId> current_;
  std::map<std::string, TaskId> numbers_;
  std::map<std::pair<TaskId, std::string>, std::vector<TaskId>> readers_;
};

}  // namespace weft::test
