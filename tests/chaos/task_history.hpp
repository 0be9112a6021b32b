#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "tests/chaos/simulated_disk.hpp"
#include "weft/status/run_status.hpp"

namespace weft::test {

/// What the checkers have seen of one task, through all the coordinators of a run.
struct TaskHistory {
  /// The start of an attempt, or a success that the coordinator accepted.
  struct Event {
    /// How many writes the record of results had had by then. A power cut loses the later events.
    std::size_t record_writes;
    /// The process that succeeded, or zero for the start of an attempt.
    int process;
  };

  struct Process {
    int number = 0;
    Contents inputs_at_start;
  };

  /// The process whose result counts now, or zero if there is none.
  int accepted_process() const { return recorded.empty() ? 0 : recorded.back().process; }
  bool was_ever_accepted() const {
    return std::ranges::any_of(recorded, [](const Event& event) { return event.process != 0; });
  }

  /// The processes that run the task now. Only with `speculate` may there be two.
  std::map<NodeId, Process> processes;
  /// The processes that have succeeded, until the coordinator accepts their result.
  std::map<NodeId, int> last_success;
  std::vector<Event> recorded;
  /// The events from before a resume. They count again if the resume finds the task up to date after all.
  std::vector<Event> before_resume;
  int failures = 0;
  int losses = 0;
  bool was_declined_before = false;
  bool was_declined = false;
  bool was_refused = false;
  bool has_given_up = false;
  /// The node of its latest attempt.
  NodeId node{};
  /// Whether the coordinator has given that node up since the task last succeeded.
  bool has_lost_node = false;
  /// Its state in the journal, which is kept across resumes.
  TaskState state = TaskState::pending;
  /// How many iterations have ended and asked for another, including those whose record was lost.
  std::uint32_t iterations = 0;
};

}  // namespace weft::test
