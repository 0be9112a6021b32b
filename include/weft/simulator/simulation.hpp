#pragma once

#include <vector>

#include "weft/model/schedule.hpp"
#include "weft/model/states.hpp"

namespace weft {

/// How a simulated run went.
struct Simulation {
  struct OfTask {
    TaskState state = TaskState::pending;
    int attempts = 0;
    int iteration = 1;
  };
  struct Transfer {
    FileId file{};
    NodeId from{};
    NodeId to{};
    Bytes size;
    Seconds start{0};
    Seconds end{0};
  };

  /// A further job that started.
  struct Job {
    NodeId node{};
    Resources each;
    Seconds asked{0};
    Seconds start{0};
    Seconds end{0};
  };

  /// The slot covers each task's last attempt, or all the iterations of its loop.
  Schedule schedule;
  PerTask<OfTask> tasks;
  bool succeeded = true;
  Seconds makespan{0};
  std::vector<Replan> replans;
  std::size_t transfer_count = 0;
  Bytes transferred;
  /// They are sorted by end time, and listed only if the caller asks for them.
  std::vector<Transfer> transfers;
  std::vector<Job> jobs;
};

}  // namespace weft
