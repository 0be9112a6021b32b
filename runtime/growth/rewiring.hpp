#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "runtime/growth/graph_draft.hpp"

namespace weft {

/// Collects what a round of fragments replaces in a workflow, and moves the edges and inputs together. The
/// workflow and the graph must outlive it.
class Rewiring {
 public:
  Rewiring(Workflow& whole, GraphDraft& graph)
      : whole_(&whole),
        graph_(&graph),
        first_task_(whole.tasks.size()),
        first_join_(whole.joined_inputs.size()) {}

  /// The children of `head` will wait for `successors` instead.
  void replace_parent(TaskId head, std::vector<TaskId> successors) {
    successors_[head] = std::move(successors);
  }
  /// Notes that a sweep was expanded together with its leader. Its members already wait for the leader's
  /// members that they follow, so the edge between the two heads stays as it is.
  void follow(TaskId leader, TaskId follower) { chained_.emplace(leader, follower); }
  /// The readers of `file` will read `others` instead.
  void replace_file(FileId file, std::vector<FileId> others) { replacements_[file] = std::move(others); }

  /// `waiting` are the sweeps that may want a replaced file.
  void apply(const std::vector<TaskId>& waiting) &&;

 private:
  using Link = GraphDraft::Link;

  /// Gives the children of the replaced files' writers.
  std::vector<TaskId> old_readers() const;
  bool is_past(TaskId vertex) const;
  void carry_over(const Link& link, std::size_t child_count);
  /// Gives a join between a sweep's members and the edge's child, or nothing if direct edges are few enough.
  std::optional<TaskId> join_for(const Link& link, std::size_t child_count);
  void replace_inputs(std::vector<FileId>& inputs, std::optional<TaskId> reader);

  Workflow* whole_;
  GraphDraft* graph_;
  /// The tasks and joins from these on were added in this round.
  std::size_t first_task_;
  std::size_t first_join_;
  std::set<std::pair<TaskId, TaskId>> chained_;
  std::map<TaskId, std::vector<TaskId>> successors_;
  std::unordered_map<FileId, std::vector<FileId>> replacements_;
  /// The key is the sweep, the edge's kinds, and the placeholders for the members' outputs that the child
  /// reads.
  std::map<std::tuple<TaskId, EdgeKinds, std::vector<FileId>>, TaskId> joins_;
};

}  // namespace weft
