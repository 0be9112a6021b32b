#pragma once

#include <map>

#include "weft/model/workflow.hpp"

namespace weft::test {

/// Every task that a run has had, under a number that outlasts growth and resumes.
class Cast {
 public:
  struct Input {
    std::string path;
    TaskId writer{};
  };
  struct Member {
    std::string name;
    Role role = Role::work;
    Step step;
    bool is_past = false;
    bool reads_source = false;
    std::vector<Input> inputs;
    std::vector<std::string> outputs;
    /// With each join's in its place.
    std::vector<std::pair<TaskId, EdgeKinds>> parents;
  };

  /// Brings it up to date. It gives the numbers of the workflow's tasks, in their order.
  std::vector<TaskId> meet(const Workflow& whole);

  const Member& operator[](TaskId task) const { return members_[task]; }
  std::size_t size() const { return members_.size(); }
  /// In the latest workflow.
  const std::vector<TaskId>& readers_of(TaskId writer, const std::string& path) const;

 private:
  PerTask<Member> members_;
  std::map<std::string, TaskId> numbers_;
  std::map<std::pair<TaskId, std::string>, std::vector<TaskId>> readers_;
};

}  // namespace weft::test
