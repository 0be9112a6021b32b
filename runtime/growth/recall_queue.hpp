#pragma once

#include <deque>

#include "runtime/growth/splice.hpp"

namespace weft {

/// Puts the expansions of a splice into rounds. After those that were asked for come the recorded ones of
/// each loop's iteration that another has followed: first all that lie within it, and then the next
/// iteration.
class RecallQueue {
 public:
  struct Entry {
    ExpansionRequest request;
    /// The fragment that has the task, if this splice added it.
    std::optional<std::size_t> fragment;
    bool is_in_followed_iteration = false;
  };

  /// The tasks that an entry has added.
  struct Added {
    /// Those that can be expanded, in groups that wait only for earlier groups.
    std::vector<std::vector<TaskId>> groups;
    /// The end task, if they are an iteration of a loop.
    std::optional<TaskId> end_of_iteration;
  };

  /// Both references must outlive it. `recall` may be empty.
  RecallQueue(const Workflow& whole, const Recall& recall, std::vector<ExpansionRequest> requests);

  /// None of them waits for another. Report each to `on_done` before the next call.
  std::vector<Entry> take_round();
  void on_done(const Entry& entry, Added added);

 private:
  struct OpenFragment {
    TaskId reader{};
    std::optional<std::size_t> outer;
    bool is_in_followed_iteration = false;
    Added left;
    std::size_t next_group = 0;
    /// How many entries of the present group are not done with all that they add.
    std::size_t unfinished = 0;
    bool has_begun = false;
    /// What the end task has read, if another iteration has followed.
    std::optional<ExpansionInput> next_iteration;
  };

  /// Queues the fragment's next entries, and says whether it had any.
  bool advance(std::size_t index);

  const Workflow* whole_;
  const Recall* recall_;
  std::vector<Entry> round_;
  std::deque<OpenFragment> fragments_;
  std::vector<std::size_t> fresh_;
};

}  // namespace weft
