#pragma once

#include <deque>
#include <list>

#include "agent/task/running_task.hpp"
#include "agent/transfer/file_transfer.hpp"
#include "runtime/wire/holdings.hpp"

namespace weft::agent {

/// Runs all of one node's tasks. When it is destroyed, none of their processes remain.
class TaskRunner {
 public:
  /// It offers the outputs of each success to `transfer`, and gives each report to `holdings`. Both must
  /// outlive it.
  TaskRunner(NodeContext node, FileTransfer& transfer, wire::Holdings& holdings);
  TaskRunner(const TaskRunner&) = delete;
  TaskRunner& operator=(const TaskRunner&) = delete;
  ~TaskRunner();

  /// This is empty unless the tasks' output cannot be kept.
  const std::string& trouble() const { return node_.log->failure(); }
  /// Kills the attempts that do not count. `time` is on the coordinator's clock.
  void adopt(const wire::Adoption& adoption, double time);
  /// Starts the ordered tasks, or holds them until there is room.
  void take(const wire::Orders& orders);
  SavedFiles saved_files() const { return node_.environment.saved_files(); }
  os::Path calls_socket() const { return node_.environment.calls_socket(); }
  std::size_t held_count() const { return held_.size(); }
  void stop_all();
  /// Gives the tasks that are saving their state no more time for it.
  void end_grace();
  void pass_on(int signal);
  /// Kills the tasks at once, with no report. It leaves their outputs, which another attempt may own by now.
  void abandon_all();
  /// If the lease `has_lapsed`, does that to the attempts that cannot outlast it. Adds the others to the
  /// hello.
  void begin_incarnation(bool has_lapsed, wire::Hello& hello);
  bool idle() const { return tasks_.empty() && held_.empty(); }

  /// These two say what to wait for, and for how long at most, before the next `advance`.
  std::vector<int> descriptors() const;
  Seconds time_to_deadline() const;
  /// Logs output, reaps processes and keeps deadlines. Adds the attempts that have waited too long.
  void advance(const std::vector<int>& readable, wire::Reports& reports);

 private:
  struct Held {
    wire::StartTask order;
    os::Stopwatch age;
  };

  void start_held();
  RunningTask* find(const wire::AttemptId& attempt);

  NodeContext node_;
  FileTransfer* transfer_;
  wire::Holdings* holdings_;
  std::list<RunningTask> tasks_;
  std::deque<Held> held_;
  bool is_stopping_ = false;
};

}  // namespace weft::agent
