#pragma once

#include "planner/search/assignment.hpp"

namespace weft {

/// Times an assignment with links that transfers share, far more quickly than the simulator. Each node's link
/// carries one file at a time in each direction, and a file goes to a node once. Tasks and transfers keep the
/// assignment's order.
class LinkModel {
 public:
  /// A node-local file that a vertex reads.
  struct Input {
    FileId file{};
    TaskId writer{};
    double bytes = 0;
  };

  /// The costs must outlive it.
  explicit LinkModel(const Costs& costs);

  /// Gives the makespan plus a little of the tasks' mean end, so that a search also sees gains that are off
  /// the critical path. It gives up with kNever once that is sure to be over `limit`.
  Seconds score(const Assignment& assignment, Seconds limit = kNever);
  /// These are the times that `score` has found, unless it gave up.
  const Schedule& times() const { return times_; }

 private:
  struct Host {
    double seconds_per_byte = 0;
    Seconds sends_until{0};
    Seconds receives_until{0};
    /// When each core is free, in rising order.
    std::vector<Seconds> cores;
    /// The files that have been sent to it hold the number of that evaluation, and their arrival.
    IdVector<FileId, std::pair<std::uint64_t, Seconds>> arrivals;
    /// The same for all the files of each join.
    std::vector<std::pair<std::uint64_t, Seconds>> join_arrivals;
  };

  Seconds arrival_of(const Input& input, NodeId node);
  Seconds arrival_through(TaskId join, NodeId node);
  Seconds ready_time(TaskId task, NodeId node);
  void run(TaskId task, NodeId node);

  const Costs* costs_;
  PerTask<std::vector<Input>> inputs_;
  std::size_t file_count_ = 0;
  PerNode<Host> hosts_;
  std::vector<NodeId> used_;
  Schedule times_;
  std::uint64_t evaluation_ = 0;
};

}  // namespace weft
